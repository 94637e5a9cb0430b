// The subcommands that need libLLVM or a learning library. `cyclecast` hands them over to here.
#include "cyclecast/front_end.h"
#include "cyclecast/groups.h"
#include "train/branches.h"
#include "train/subcommands.h"

int main(int argc, char** argv) {
  using namespace cyclecast::tools;
  CLI::App app("Trains and evaluates cyclecast's models.", "cyclecast");
  app.require_subcommand(1);

  CLI::App& blocks = add_blocks_group(app);
  add_blocks_train(blocks);
  add_blocks_evaluate(blocks);

  add_branches_commands(app, argc, argv);
  add_corpus_commands(add_corpus_group(app));

  return run_front_end(app, argc, argv);
}
