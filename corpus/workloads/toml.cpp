// Reads TOML, and prints it as TOML, JSON and YAML.
#include <toml++/toml.h>

#include <iostream>

int main() {
  const toml::table table = toml::parse(std::cin);
  std::cout << table << toml::json_formatter(table) << toml::yaml_formatter(table);
}
