#pragma once

#include <CLI/CLI.hpp>

#include "input/read.h"

namespace cyclecast::tools {

/// Adds FILE, --hex, --symbol and --format. `source` must outlive the parse.
void add_source_options(CLI::App& command, input::Source& source);

}  // namespace cyclecast::tools
