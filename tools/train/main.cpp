// The subcommands that need libLLVM or a learning library. `cyclecast` hands them over to here.
#include "cyclecast/front_end.h"
#include "cyclecast/groups.h"
#include "train/subcommands.h"

int main(int argc, char** argv) {
  using namespace cyclecast::tools;
  CLI::App app("Trains and evaluates cyclecast's models.", "cyclecast");
  app.require_subcommand(1);

  CLI::App& blocks = add_blocks_group(app);
  add_blocks_train(blocks);
  add_blocks_evaluate(blocks);

  const std::vector<std::string> compiler_flags = take_compiler_flags(argc, argv);
  CLI::App& branches = add_branches_group(app);
  add_branches_features(branches, compiler_flags);
  add_branches_predict(branches, compiler_flags);
  add_branches_train(branches);
  add_branches_evaluate(branches);

  add_corpus_commands(add_corpus_group(app));

  return run_front_end(app, argc, argv);
}
