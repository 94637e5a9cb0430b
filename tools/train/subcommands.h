// Each function adds one subcommand to its group, and lives in the file of that name.
#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {}  // namespace cyclecast::tools
