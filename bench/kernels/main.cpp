// Judges `measure` and the models by compiled kernels, timed as whole calls on real data.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "calibration/blocks/evaluation.h"
#include "cost/linear/load_model.h"
#include "cost/model/registry.h"
#include "kernels/cycles_per_byte.h"
#include "kernels/hot_loop.h"
#include "support/error.h"
#include "support/files.h"
#include "timing/measure.h"
#include "x86/host.h"

namespace cyclecast::bench {
namespace {

struct TimedKernels {
  std::vector<std::string> names;
  training::Examples loops;  ///< Their cycles are those of one trip, by the independent clock.
};

TimedKernels time_kernels() {
  struct List {
    const char* name;
    const Kernel* kernels;
    bool runs_here;
  };
  const std::array<List, 4> lists = {
      {{"scalar", scalar_kernels, __builtin_cpu_supports("sse4.2") != 0},
       {"sse", sse_kernels, __builtin_cpu_supports("sse4.2") != 0},
       {"avx2", avx2_kernels, __builtin_cpu_supports("avx2") != 0},
       {"avx512", avx512_kernels, __builtin_cpu_supports("avx512vl") != 0}}};
  TimedKernels timed;
  std::vector<Kernel> kernels;
  std::vector<HotLoop> loops;
  for (const List& list : lists) {
    for (const Kernel* kernel = list.kernels; list.runs_here && kernel->name; ++kernel) {
      const std::optional<HotLoop> loop = find_hot_loop(*kernel);
      if (!loop) fail("{} {} was not compiled to one straight loop", list.name, kernel->name);
      timed.names.push_back(fmt::format("{} {}", list.name, kernel->name));
      kernels.push_back(*kernel);
      loops.push_back(*loop);
    }
  }
  const std::vector<double> cycles = cycles_per_byte(kernels);
  x86::Decoder decoder;
  for (std::size_t i = 0; i < loops.size(); ++i)
    timed.loops.push_back(
        *training::make_example(loops[i].code, cycles[i] * loops[i].bytes_per_trip, decoder));
  return timed;
}

training::Contender run_measure(const training::Examples& loops) {
  std::vector<Bytes> blocks;
  for (const training::Example& loop : loops) blocks.push_back(loop.bytes);
  training::Contender contender{"measure"};
  std::size_t clean = 0;
  std::size_t calm = 0;
  for (const timing::Measurement& result : timing::measure(blocks)) {
    contender.predicted.push_back(result.error.empty() ? result.cycles : NAN);
    clean += result.clean;
    calm += result.calm;
  }
  if (2 * calm < loops.size())
    warn(
        "another thread shared the core, so the clock's figures are too high; run this again "
        "later");
  contender.name = fmt::format("measure ({} clean)", clean);
  contender.scores = training::score(loops, contender.predicted);
  return contender;
}

void print_comparison(const TimedKernels& timed, std::span<const training::Contender> contenders) {
  fmt::print("{:<30}{:>7}", "cycles per trip", "clock");
  for (std::size_t column = 0; column < contenders.size(); ++column)
    fmt::print("{:>14}", fmt::format("({})", column + 1));
  for (std::size_t row = 0; row < timed.loops.size(); ++row) {
    const float truth = timed.loops[row].cycles;
    fmt::print("\n{:<30}{:7.2f}", timed.names[row], truth);
    for (const training::Contender& contender : contenders)
      fmt::print("{:8.2f}{:+5.0f}%", contender.predicted[row],
                 100 * (contender.predicted[row] / truth - 1));
  }
  fmt::print("\n\n     kernels  mean error  median\n");
  int column = 0;
  for (const auto& [name, predicted, nanoseconds, scores] : contenders)
    fmt::print("({}) {:8}{:11.1f}%{:7.1f}%  {}\n", ++column, scores.blocks, 100 * scores.mean_error,
               100 * scores.median_error, name);
}

void save_timings(const training::Examples& loops, const std::string& path) {
  std::string text = "# bench-kernels: for scoring, never for fitting\nhex,cycles\n";
  for (const training::Example& loop : loops)
    text += fmt::format("{},{:.3f}\n", to_hex(loop.bytes), loop.cycles);
  write_file_atomically(path, text);
}

void judge(const std::vector<std::string>& model_paths, const std::string& timings_path) {
  std::vector<std::shared_ptr<const cost::CostModel>> models = {
      std::make_shared<cost::CpuModel>(cost::shipped_model("native"))};
  for (const std::string& path : model_paths) models.push_back(cost::load_model(path));

  const TimedKernels timed = time_kernels();
  if (!timings_path.empty()) save_timings(timed.loops, timings_path);
  std::vector<training::Contender> contenders = {run_measure(timed.loops)};
  for (const auto& model : models)
    contenders.push_back(training::evaluate_model(model->identity.source, *model, timed.loops));
  contenders.push_back(training::evaluate_llvm_mca(x86::host().nearest, timed.loops));
  print_comparison(timed, contenders);
}

}  // namespace
}  // namespace cyclecast::bench

int main(int argc, char** argv) try {
  CLI::App app("Compares measure, the shipped model and llvm-mca with an independent clock");
  std::vector<std::string> models;
  std::string timings;
  app.add_option("MODEL", models, "More models to score");
  app.add_option("--keep-timings", timings, "Write the clock's figures for blocks evaluate --all");
  CLI11_PARSE(app, argc, argv);
  cyclecast::bench::judge(models, timings);
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-kernels: {}\n", error.what());
  return 1;
}
