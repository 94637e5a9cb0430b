// Judges how well each cost tells equivalent versions of a function apart. See README.md.
#include <pmmintrin.h>

#include <CLI/CLI.hpp>

#include "kernels/call_clock.h"
#include "support/error.h"
#include "versions/arena.h"
#include "versions/build.h"
#include "versions/score.h"

namespace cyclecast::bench {
namespace {

std::vector<Version> timed(std::vector<Version> versions) {
  constexpr std::size_t calls = 256;
  // Cycles are defined without denormals, which a compiler's unused vector lanes may hold.
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
  Arena arena;
  const auto set_up = [&](std::size_t index) -> Job {
    arena.load(versions[index].code, versions[index].constants);
    return [&](Part part) { arena.call(part == Part::whole ? calls : calls / 2); };
  };
  // Zen 3 holds back code that draws much power for its first millisecond or so.
  const std::vector<double> cycles =
      cycles_of_jobs(versions.size(), set_up, std::chrono::milliseconds(3));
  for (std::size_t i = 0; i < versions.size(); ++i) versions[i].cycles = cycles[i] / calls;
  return versions;
}

void add_steps(CLI::App& app) {
  static std::string table;
  static ScoreOptions options;
  const auto add_step = [&](const char* name, const char* description, void (*run)()) {
    CLI::App* step = app.add_subcommand(name, description)->callback(run);
    step->add_option("TABLE", table, "The CSV file of versions")->required();
    return step;
  };
  add_step("build", "Compile and rewrite the kernels, and check the results of each version",
           [] { write_versions(table, build_versions()); });
  add_step("time", "Run the code of a table that was built on this CPU, and fill in its cycles",
           [] { write_versions(table, timed(read_versions(table))); });
  CLI::App* score = add_step("score", "Compare the models with a timed table",
                             [] { print_scores(read_versions(table), options); });
  CLI::Option* cpu = score->add_option("--mcpu", options.cpu, "The CPU that it was timed on");
  score->add_option("--model", options.model, "Score this file, not the shipped model")
      ->excludes(cpu);
  score->add_option("--split", options.split, "The kernels to score")
      ->check(CLI::IsMember({"test", "train", "all"}))
      ->capture_default_str();
  score->add_flag("--measure", options.runs_measure, "Score `measure` on this CPU too");
  score->add_flag("--no-llvm-mca", options.skips_llvm_mca, "Leave llvm-mca out");
  score->add_flag("--by-kernel", options.by_kernel, "Add a row for each kernel");
  score->add_flag("--csv", options.prints_csv, "Print each version's costs instead of the scores");
}

}  // namespace
}  // namespace cyclecast::bench

int main(int argc, char** argv) try {
  CLI::App app("Judges the models by equivalent versions of loop-free functions");
  cyclecast::bench::add_steps(*app.require_subcommand(1));
  CLI11_PARSE(app, argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-versions: {}\n", error.what());
  return 1;
}
