// The `branches` subcommands, which `cyclecast-train` and `cyclecast-gnn` share.
#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

struct Invocation {
  char** argv;
  std::vector<std::string> compiler_flags;

  /// Hands the whole command to `cyclecast-gnn` if only that has the learner. Throws Failure if it
  /// is not installed.
  void require_kind(const std::string& kind) const;
};

bool is_gnn_installed();

/// Takes the compiler's flags off the arguments, by shortening `argc`.
void add_branches_commands(CLI::App& app, int& argc, char** argv);

void add_branches_features(CLI::App& group, const Invocation& invocation);
void add_branches_graph(CLI::App& group, const Invocation& invocation);
void add_branches_predict(CLI::App& group, const Invocation& invocation);
void add_branches_train(CLI::App& group, const Invocation& invocation);
void add_branches_learn(CLI::App& group);
void add_branches_draw(CLI::App& group);
void add_branches_evaluate(CLI::App& group, const Invocation& invocation);

void add_feature_set_option(CLI::App& command, std::string& name);

}  // namespace cyclecast::tools
