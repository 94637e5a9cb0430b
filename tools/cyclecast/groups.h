// The groups of subcommands, which both `cyclecast` and `cyclecast-train` show.
#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

inline CLI::App& add_group(CLI::App& app, const char* name, const char* summary,
                           const std::string& example) {
  return *app.add_subcommand(name, summary)->require_subcommand(1)->footer("Example: " + example);
}

inline CLI::App& add_blocks_group(CLI::App& app) {
  return add_group(app, "blocks", "Generate blocks, and train and evaluate models of their cost",
                   "cyclecast blocks train measured.csv --output model.json");
}

inline CLI::App& add_branches_group(CLI::App& app) {
  return add_group(app, "branches", "Predict branches, and train and evaluate models of them",
                   "cyclecast branches predict parser.c -- -Iinclude");
}

inline CLI::App& add_corpus_group(CLI::App& app) {
  return add_group(app, "corpus", "List and build the programs that branch models learn from",
                   "cyclecast corpus build bzip2 lua");
}

}  // namespace cyclecast::tools
