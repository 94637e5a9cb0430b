// Sets `estimate` and `diff` against the clock, on functions of real libraries.
#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "calibration/blocks/llvm_mca.h"
#include "calibration/blocks/scores.h"
#include "cyclecast/front_end.h"
#include "estimate/estimate.h"
#include "functions/libraries.h"
#include "functions/timing.h"
#include "support/files.h"
#include "support/stored_file.h"
#include "x86/host.h"

namespace cyclecast::bench {
namespace {

namespace fs = std::filesystem;

using Cycles = std::map<std::string, double>;  ///< They are listed by function.
/// They are listed by the library's file name.
using Timings = std::map<std::string, Cycles>;

const std::vector<std::string> optimization_levels = {"O1", "O2", "Os", "O3-avx2"};

struct Options {
  fs::path cache;
  bool development = false;
  bool build_only = false;
};

/// Times those of the libraries that CACHE/functions/times.json does not have yet.
Timings timings_of(const std::vector<fs::path>& libraries, const fs::path& file) {
  Timings timings = exists(file) ? Json::parse(read_file(file)).get<Timings>() : Timings();
  std::vector<Thunk> thunks;
  std::vector<double*> results;
  for (const fs::path& library : libraries) {
    if (timings.contains(library.filename())) continue;
    for (const auto& [name, thunk] : load_cases(library)) {
      thunks.push_back(thunk);
      results.push_back(&timings[library.filename()][name]);
    }
  }
  const std::vector<double> cycles = time_calls(thunks);
  for (std::size_t i = 0; i < cycles.size(); ++i) *results[i] = cycles[i];
  write_file_atomically(file, Json(timings).dump());
  return timings;
}

Cycles estimated(const fs::path& library) {
  const estimate::Build build = estimate::load_build({library}, {});
  const estimate::Estimate result = estimate::estimate(build, *Model::for_cpu("native"));
  Cycles cycles;
  for (const auto& function : result.functions) cycles[function.name] = function.cycles();
  return cycles;
}

/// Each block's instructions, or llvm-mca's cycles for it, times LLVM's own frequency.
Cycles baseline(const fs::path& library, bool by_llvm_mca) {
  const estimate::Build build = estimate::load_build({library}, {});
  const std::vector<flow::Function>& functions = build[0].functions;
  std::vector<Bytes> blocks;
  for (const flow::Function& function : functions)
    for (const flow::Block& block : function.blocks)
      if (!block.code.empty()) blocks.push_back(block.code);
  const std::vector<float> mca = by_llvm_mca
                                     ? training::run_llvm_mca(blocks, x86::host().nearest).cycles
                                     : std::vector<float>(blocks.size(), NAN);
  std::vector<double> costs;
  for (auto next = mca.begin(); const flow::Function& function : functions) {
    double& cost = costs.emplace_back();
    for (const flow::Block& block : function.blocks) {
      const double each = block.code.empty() ? 0 : *next++;
      cost += block.count / function.entry_count *
              (std::isnan(each) ? block.instructions.size() : each);
    }
  }
  const estimate::CallGraph graph = estimate::link_calls(build);
  Cycles cycles;
  for (const estimate::FunctionIndex caller : graph.callees_first | std::views::join) {
    for (const estimate::Call& call : graph.calls[caller])
      if (call.callee && !call.is_recursive)
        costs[caller] += call.code->count / functions[caller].entry_count * costs[*call.callee];
    cycles[functions[caller].symbol] = costs[caller];
  }
  return cycles;
}

double tau_of(const Cycles& measured, const Cycles& predicted) {
  std::vector<std::pair<float, float>> pairs;
  for (const auto& [name, cycles] : measured) pairs.emplace_back(cycles, predicted.at(name));
  return training::kendall_tau(pairs);
}

class Report {
 public:
  Report(const Options& options, const Timings& timings) : options_(options), timings_(timings) {}

  void add(const std::string& program) {
    const Cycles guessed = estimated(path(program, "O2")),
                 counts = baseline(path(program, "plain"), false),
                 mca = baseline(path(program, "plain"), true);
    const Cycles &measured = timed(program, "O2"), &plain = timed(program, "plain");
    const Cycles profiled = options_.development ? Cycles() : estimated(path(program, "profile"));
    for (const auto& [name, cycles] : measured) {
      fmt::print("{},{},{:.0f},{:.0f},{:.0f},{:.0f}", program, name, cycles, guessed.at(name),
                 counts.at(name), mca.at(name));
      if (!options_.development) {
        const double truth = timed(program, "profile").at(name);
        errors_.push_back(100 * std::abs(profiled.at(name) / truth - 1));
        fmt::print(",{:.0f},{:.0f}", truth, profiled.at(name));
      }
      fmt::print("\n");
    }
    taus_[program] = {tau_of(measured, guessed), tau_of(plain, counts), tau_of(plain, mca)};
    if (!options_.development) count_faster_builds(program);
  }

  void print_summary() {
    fmt::print("\n| program | tau: estimate | instructions | llvm-mca | faster build named |\n");
    fmt::print("|---|--:|--:|--:|--:|\n");
    std::array<double, 3> means{};
    for (const auto& [program, taus] : taus_) {
      fmt::print("| {} | {:.2f} | {} of {} |\n", program, fmt::join(taus, " | "),
                 named_[program].first, named_[program].second);
      for (std::size_t i = 0; i < taus.size(); ++i) means[i] += taus[i] / taus_.size();
    }
    fmt::print("| mean | {:.3f} | |\n", fmt::join(means, " | "));
    if (errors_.empty()) return;
    std::ranges::sort(errors_);
    fmt::print("\nWith a profile, the median error of {} functions is {:.1f}%.\n", errors_.size(),
               (errors_[(errors_.size() - 1) / 2] + errors_[errors_.size() / 2]) / 2);
  }

 private:
  fs::path path(const std::string& program, const std::string& variant) const {
    return library_path(options_.cache, program, variant);
  }
  const Cycles& timed(const std::string& program, const std::string& variant) const {
    return timings_.at(path(program, variant).filename());
  }

  void count_faster_builds(const std::string& program) {
    constexpr double least_ratio = 1.1;  // The clock cannot be trusted to order closer pairs.
    std::map<std::string, Cycles> guesses;
    for (const std::string& level : optimization_levels)
      guesses[level] = estimated(path(program, level));
    auto& [hits, pairs] = named_[program];
    for (const auto& [slow, slow_guess] : guesses)
      for (const auto& [fast, fast_guess] : guesses)
        for (const auto& [name, cycles] : timed(program, slow))
          if (cycles > least_ratio * timed(program, fast).at(name)) {
            hits += slow_guess.at(name) > fast_guess.at(name);
            ++pairs;
          }
  }

  const Options& options_;
  const Timings& timings_;
  std::vector<double> errors_;
  std::map<std::string, std::array<double, 3>> taus_;
  std::map<std::string, std::pair<int, int>> named_;
};

void run(const Options& options) {
  const auto& programs = options.development ? development_libraries : held_out_libraries;
  std::vector<std::string> variants =
      options.development ? std::vector<std::string>{"O2"} : optimization_levels;
  variants.emplace_back("plain");
  if (!options.development) variants.emplace_back("profile");
  std::vector<fs::path> libraries;
  for (const std::string& program : programs) {
    build_libraries(options.cache, program, variants);
    for (const std::string& variant : variants)
      libraries.push_back(library_path(options.cache, program, variant));
  }
  if (options.build_only) return;
  const Timings timings = timings_of(libraries, options.cache / "functions/times.json");
  Report report(options, timings);
  fmt::print(
      "program,function,measured,estimate,instructions,llvm_mca,profiled_measured,profiled_"
      "estimate\n");
  for (const std::string& program : programs) report.add(program);
  report.print_summary();
}

/// This is the workload of a build that makes a profile.
void call_each_function(const std::string& library) {
  constexpr int calls = 1000;
  for (const auto& [name, thunk] : load_cases(library))
    for (int call = 0; call < calls; ++call) thunk();
}

}  // namespace
}  // namespace cyclecast::bench

int main(int argc, char** argv) {
  using namespace cyclecast;
  bench::Options options;
  bool only_runs = false;
  CLI::App app("Sets `estimate` against the clock, on functions of real libraries.");
  app.add_option("CACHE", options.cache, "The folder of `cyclecast corpus build`")->required();
  app.add_flag("--development", options.development, "Use the libraries that rules are chosen on");
  app.add_flag("--build-only", options.build_only, "Leave the timing for later");
  app.add_flag("--run", only_runs)->group("");
  app.callback([&] {
    options.cache = absolute(options.cache);
    only_runs ? bench::call_each_function(options.cache) : bench::run(options);
  });
  return tools::run_front_end(app, argc, argv);
}
