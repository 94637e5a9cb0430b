// Trains the plugin's model of how hot each call is, or scores it on programs that it has not seen.
// docs/results.md has the method.
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "branch/calls/features.h"
#include "branch/calls/heat.h"
#include "branch/model.h"
#include "branch/training/sources.h"
#include "calls/program_calls.h"
#include "cyclecast/front_end.h"
#include "learn/classifiers/xgboost.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::tools {
namespace {

namespace fs = std::filesystem;

const learn::Parameters parameters = {{"objective", "reg:logistic"},
                                      {"rounds", "150"},
                                      {"eta", "0.06"},
                                      {"max_depth", "6"},
                                      {"min_child_weight", "20"},
                                      {"lambda", "20"},
                                      {"subsample", "0.7"},
                                      {"colsample_bynode", "0.2"}};

void train(const std::vector<fs::path>& programs, const std::string& output) {
  const std::vector<std::string>& names = branch::call_feature_names();
  learn::Samples samples{.width = names.size()};
  for (const fs::path& program : programs) {
    const std::vector<CountedCall> calls = calls_of_program(program);
    // A program counts by the square root of its calls, so that the largest do not decide alone.
    constexpr double typical_calls = 1000;
    for (const CountedCall& call : calls)
      samples.add(call.features, branch::heat_of_share(call.share),
                  std::sqrt(typical_calls / calls.size()));
  }
  const std::string payload =
      branch::tree_payload({.direction = learn::fit_trees(samples, parameters).ensemble});
  branch::ModelFile file{.kind = "boosted", .payload = payload};
  file.features.resize(names.size());
  std::iota(file.features.begin(), file.features.end(), 0);
  llvm::json::Object training{{"programs", programs.size()}, {"calls", samples.size()}};
  write_file_atomically(output, branch::model_bytes(file, std::move(training), names));
  inform("Trained on {} calls of {} programs.\n", samples.size(), programs.size());
}

/// The percentage of all runs of calls that the tenth of the calls with the highest score make.
template <class Score>
double runs_in_top_tenth(const std::vector<CountedCall>& calls, Score score) {
  std::vector<std::pair<double, double>> ranked;
  ranked.reserve(calls.size());
  for (const CountedCall& call : calls) ranked.emplace_back(-double(score(call)), call.share);
  std::ranges::stable_sort(ranked, {}, &std::pair<double, double>::first);
  double top = 0, all = 0;
  for (const auto [place, entry] : llvm::enumerate(ranked)) {
    top += 10 * place < ranked.size() ? entry.second : 0;
    all += entry.second;
  }
  return all > 0 ? 100 * top / all : 0;
}

void score(const std::vector<fs::path>& programs) {
  const trees::Ensemble model = branch::embedded_heat_model();
  const std::vector<std::string>& names = branch::call_feature_names();
  const std::size_t propagated = std::ranges::find(names, "call_runs") - names.begin();
  const auto by_model = [&](const CountedCall& call) { return predict(model, call.features); };
  const auto by_propagation = [&](const CountedCall& call) { return call.features[propagated]; };
  fmt::print("Percent of the runs of calls that the top tenth of the calls make\n");
  fmt::print("{:<16}{:>8}{:>13}{:>8}\n", "", "calls", "propagation", "model");
  double propagation_sum = 0, model_sum = 0;
  for (const fs::path& program : programs) {
    const std::vector<CountedCall> calls = calls_of_program(program);
    const double of_propagation = runs_in_top_tenth(calls, by_propagation);
    const double of_model = runs_in_top_tenth(calls, by_model);
    fmt::print("{:<16}{:>8}{:>13.1f}{:>8.1f}\n", program.filename().string(), calls.size(),
               of_propagation, of_model);
    propagation_sum += of_propagation;
    model_sum += of_model;
  }
  fmt::print("{:<24}{:>13.1f}{:>8.1f}\n", "mean", propagation_sum / programs.size(),
             model_sum / programs.size());
}

/// The programs that the speed-up is measured on. No other program shares their code.
const std::vector<std::string> held_out = {"box2d",  "gifsicle", "libpng", "mawk", "mujs", "qhull",
                                           "snappy", "sqlite",   "tcc",    "tcl",  "toga"};

std::vector<fs::path> programs_in(const fs::path& collected, bool wants_held_out) {
  std::vector<fs::path> programs = branches::expand_source(collected);
  std::erase_if(programs, [&](const fs::path& program) {
    return llvm::is_contained(held_out, program.filename()) != wants_held_out;
  });
  if (programs.empty()) fail("{}: none of the programs is here", collected.string());
  return programs;
}

}  // namespace
}  // namespace cyclecast::tools

int main(int argc, char** argv) {
  using namespace cyclecast::tools;
  std::string collected, output;
  CLI::App app("Trains the model of hot calls, or scores the built-in one on held-out programs.");
  app.add_option("COLLECTED", collected, "The folder that `cyclecast corpus build` prints")
      ->required();
  app.add_option("-o,--output", output, "Train, and write the model here");
  app.footer("Example: cyclecast-calls ~/.cache/cyclecast/corpus/collected -o models/calls.model");
  app.callback([&] {
    if (output.empty()) return score(programs_in(collected, /*wants_held_out=*/true));
    train(programs_in(collected, /*wants_held_out=*/false), output);
  });
  return run_front_end(app, argc, argv);
}
