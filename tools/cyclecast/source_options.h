#pragma once

#include <CLI/CLI.hpp>

#include "input/read.h"

namespace cyclecast::tools {

/// Adds FILE, --hex, --symbol and --format. `source` must outlive the parse.
void add_source_options(CLI::App& command, input::Source& source);

/// Adds --batch, which excludes every option that has been added so far.
CLI::Option& add_batch_option(CLI::App& command, std::string& path);

}  // namespace cyclecast::tools
