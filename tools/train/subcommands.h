// Each function adds one subcommand to its group, and lives in the file of that name.
#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

void add_blocks_train(CLI::App& blocks);
void add_blocks_evaluate(CLI::App& blocks);
void add_corpus_commands(CLI::App& group);

}  // namespace cyclecast::tools
