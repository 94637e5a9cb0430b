// Each function adds one subcommand to its group, and lives in the file of that name.
#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

void add_blocks_train(CLI::App& blocks);
void add_blocks_evaluate(CLI::App& blocks);
void add_branches_features(CLI::App& group, const std::vector<std::string>& compiler_flags);
void add_branches_predict(CLI::App& group, const std::vector<std::string>& compiler_flags);
void add_branches_train(CLI::App& group);
void add_branches_evaluate(CLI::App& group);
void add_corpus_commands(CLI::App& group);

}  // namespace cyclecast::tools
