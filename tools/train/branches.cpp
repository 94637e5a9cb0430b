#include "train/branches.h"

#include <unistd.h>

#include "branch/training/learner.h"
#include "cyclecast/front_end.h"
#include "cyclecast/groups.h"
#include "support/error.h"
#include "support/process/process.h"

namespace cyclecast::tools {
namespace {

std::filesystem::path gnn_program() { return program_folder() / "cyclecast-gnn"; }

}  // namespace

bool is_gnn_installed() { return std::filesystem::exists(gnn_program()); }

void Invocation::require_kind(const std::string& kind) const {
  if (!branches::is_graph_kind(kind) || branches::find_kind(kind)) return;
  execv(gnn_program().c_str(), argv);
  fail(
      "the GNN needs the program cyclecast-gnn; install libtorch-dev and build with "
      "-DCYCLECAST_GNN=ON, or use scripts/run with --kind gnn");
}

void add_branches_commands(CLI::App& app, int& argc, char** argv) {
  const Invocation invocation{argv, take_compiler_flags(argc, argv)};
  CLI::App& group = add_branches_group(app);
  add_branches_features(group, invocation);
  add_branches_graph(group, invocation);
  add_branches_predict(group, invocation);
  add_branches_train(group, invocation);
  add_branches_learn(group);
  add_branches_draw(group);
  add_branches_evaluate(group, invocation);
}

void add_feature_set_option(CLI::App& command, std::string& name) {
  command.add_option("--features,--set", name, "The set of features (default: full)")
      ->check(CLI::IsMember({"paper", "full"}));
}

}  // namespace cyclecast::tools
