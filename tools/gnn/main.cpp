// The `branches` subcommands with the graph networks. `cyclecast-train` hands them over to here.
#include "branch/training/learner.h"
#include "cyclecast/front_end.h"
#include "gnn/training.h"
#include "train/branches.h"

int main(int argc, char** argv) {
  using namespace cyclecast;
  for (branches::Kind& kind : gnn::graph_kinds()) branches::provide_kind(std::move(kind));
  CLI::App app("Trains and evaluates cyclecast's graph networks.", "cyclecast");
  app.require_subcommand(1);
  tools::add_branches_commands(app, argc, argv);
  return tools::run_front_end(app, argc, argv);
}
