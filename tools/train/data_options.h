#pragma once

#include <CLI/CLI.hpp>

#include "calibration/blocks/examples.h"

namespace cyclecast::tools {

using DataOptions = training::DataFiles;

/// Adds DATA…, --scale and --clean. `options` must outlive the parse.
inline void add_data_options(CLI::App& command, DataOptions& options) {
  command.add_option("DATA", options.paths, "CSV files with the columns hex and cycles")
      ->required();
  command
      .add_option("--scale", options.scale,
                  "Multiply the cycles by this: 0.01 for BHive's, which are per 100 iterations")
      ->check(CLI::PositiveNumber);
  command.add_flag("--clean", options.clean_only, "Leave out timings that are marked as not clean");
}

}  // namespace cyclecast::tools
