#include "cyclecast/front_end.h"
#include "cyclecast/groups.h"
#include "cyclecast/subcommands.h"

int main(int argc, char** argv) {
  using namespace cyclecast::tools;
  CLI::App app("Predicts how x86-64 code will run, without running it.", "cyclecast");
  app.set_version_flag("--version", "cyclecast " CYCLECAST_VERSION);
  app.require_subcommand(1)->footer("Example: cyclecast predict kernel.s --mcpu skylake --explain");
  const std::vector<std::string> compiler_flags = take_compiler_flags(argc, argv);
  add_predict(app, compiler_flags);
  add_measure(app, compiler_flags);
  add_calibrate(app);
  add_cpus(app);
  CLI::App& blocks = add_blocks_group(app);
  add_generate(blocks);
  add_graph(blocks);
  add_flags(app);
  add_record(app, compiler_flags);
  add_estimate(app, compiler_flags);
  add_diff(app, compiler_flags);
  add_hand_overs(app, blocks, argv);
  return run_front_end(app, argc, argv);
}
