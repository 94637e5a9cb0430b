#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

struct DataOptions {
  std::vector<std::string> paths;
  double scale = 1;
};

/// Adds DATA… and --scale. `options` must outlive the parse.
inline void add_data_options(CLI::App& command, DataOptions& options) {
  command.add_option("DATA", options.paths, "CSV files with the columns hex and cycles")
      ->required();
  command
      .add_option("--scale", options.scale,
                  "Multiply the cycles by this: 0.01 for BHive's, which are per 100 iterations")
      ->check(CLI::PositiveNumber);
}

}  // namespace cyclecast::tools
