// Every option that names an output file is checked here, before its subcommand starts.
#pragma once

#include <CLI/CLI.hpp>

#include <span>

#include "support/outputs.h"

namespace cyclecast::tools {

/// Marks an option as an output: `add_option(…)->check(output_of_kind(…))`. The parser then throws
/// Failure if the file cannot be written, or is of another kind. A forgotten value does that:
/// `estimate --html a.c b.c`.
CLI::Validator output_of_kind(FileKind kind);

/// Throws Failure if an output is also an input, by whatever path. `passed_on` are the arguments
/// that the parser did not see.
void check_outputs_are_not_inputs(const CLI::App& parsed, std::span<char* const> passed_on);

/// What `calibrate` and `blocks train` write.
FileKind block_model_kind();
/// What `branches train` and `branches learn` write.
FileKind branch_model_kind();

}  // namespace cyclecast::tools
