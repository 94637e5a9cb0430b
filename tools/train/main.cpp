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

  std::vector<std::string> compiler_flags;
  char** const end = argv + argc;
  if (char** dashes = std::find(argv, end, std::string_view("--"));
      dashes != end && argv[1] == std::string_view("branches")) {
    compiler_flags.assign(dashes + 1, end);
    argc = dashes - argv;
  }
  CLI::App& branches = add_branches_group(app);
  add_branches_features(branches, compiler_flags);
  add_branches_predict(branches, compiler_flags);
  add_branches_train(branches);
  add_branches_evaluate(branches);

  add_corpus_commands(add_corpus_group(app));

  return run_front_end(app, argc, argv);
}
