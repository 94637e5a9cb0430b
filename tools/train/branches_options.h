#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

inline CLI::Option* add_feature_set_option(CLI::App& command, std::string& name) {
  return command.add_option("--features,--set", name, "The set of features (default: full)")
      ->check(CLI::IsMember({"paper", "full"}));
}

}  // namespace cyclecast::tools
