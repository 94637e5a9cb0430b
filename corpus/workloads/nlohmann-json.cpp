// Reads JSON, passes it through two binary formats, and prints it with a patch of an edit.
#include <iostream>
#include <nlohmann/json.hpp>

using nlohmann::json;

int main() {
  const json original = json::parse(std::cin);
  json edited = json::from_msgpack(json::to_msgpack(json::from_cbor(json::to_cbor(original))));
  for (json& entry : edited.front())
    if (entry.value("name", "").size() > 12) entry["name"] = entry.size();
  std::cout << edited.dump(1) << json::diff(original, edited);
}
