#include "versions/score.h"

#include <cyclecast/cyclecast.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "calibration/blocks/llvm_mca.h"
#include "cost/model/registry.h"
#include "support/error.h"
#include "timing/measure.h"

namespace cyclecast::bench {
namespace {

/// Two versions whose cycles are in a smaller ratio than this have no true order.
constexpr double least_ratio = 1.03;
/// Pairs up to this ratio are also scored alone, since a search mostly compares such pairs.
constexpr double close_ratio = 1.15;

struct Contender {
  std::string name;
  std::vector<float> costs;  ///< For each version, or NaN where it has none.
  bool is_in_cycles = true;
};

struct Mean {
  void add(double value) { sum += value, ++count; }
  std::string percent() const { return count ? fmt::format("{:.1f}%", 100 * sum / count) : "-"; }

  double sum = 0;
  std::size_t count = 0;
};

struct Score {
  Mean error, ordered, close_ordered, time_lost;
  std::size_t unanswered = 0;
};

struct Answer {
  double cycles;
  float cost;
};

void add_kernel(std::vector<Answer> answers, bool is_in_cycles, Score& score) {
  score.unanswered += std::erase_if(answers, [](Answer answer) { return std::isnan(answer.cost); });
  if (answers.empty()) return;
  const double fastest = std::ranges::min(answers, {}, &Answer::cycles).cycles;
  const float least_cost = std::ranges::min(answers, {}, &Answer::cost).cost;
  Mean picked;
  for (const Answer& fast : answers) {
    if (is_in_cycles) score.error.add(std::abs(fast.cost / fast.cycles - 1));
    if (fast.cost == least_cost) picked.add(fast.cycles);
    for (const Answer& slow : answers) {
      if (slow.cycles <= least_ratio * fast.cycles) continue;
      const double credit = fast.cost < slow.cost ? 1 : fast.cost == slow.cost ? 0.5 : 0;
      score.ordered.add(credit);
      if (slow.cycles <= close_ratio * fast.cycles) score.close_ordered.add(credit);
    }
  }
  score.time_lost.add(picked.sum / picked.count / fastest - 1);
}

void print_score(std::string_view name, const Score& score) {
  fmt::print("{:<24}{:>8}{:>10}{:>13}{:>11}{}\n", name, score.error.percent(),
             score.ordered.percent(), score.close_ordered.percent(), score.time_lost.percent(),
             score.unanswered ? fmt::format("  ({} without an answer)", score.unanswered) : "");
}

void print_contender(const Contender& contender, std::span<const Version> versions,
                     bool by_kernel) {
  std::map<std::string, std::vector<Answer>> kernels;
  for (std::size_t i = 0; i < versions.size(); ++i)
    kernels[versions[i].kernel].push_back({versions[i].cycles, contender.costs[i]});
  Score total;
  for (const auto& [kernel, answers] : kernels) add_kernel(answers, contender.is_in_cycles, total);
  print_score(contender.name, total);
  if (!by_kernel) return;
  for (const auto& [kernel, answers] : kernels) {
    Score score;
    add_kernel(answers, contender.is_in_cycles, score);
    print_score("  " + kernel, score);
  }
}

void print_costs(std::span<const Contender> contenders, std::span<const Version> versions) {
  fmt::print("kernel,measured");
  for (const Contender& contender : contenders) fmt::print(",{}", contender.name);
  for (std::size_t i = 0; i < versions.size(); ++i) {
    fmt::print("\n{},{:.2f}", versions[i].kernel, versions[i].cycles);
    for (const Contender& contender : contenders) fmt::print(",{:.2f}", contender.costs[i]);
  }
  fmt::print("\n");
}

Model model_to_score(const ScoreOptions& options) {
  if (options.model.empty())
    return cost::ModelAccess::wrap(
        std::make_shared<cost::CpuModel>(cost::shipped_model(options.cpu)));
  const Result<Model, std::string> model = Model::load(options.model);
  if (!model) fail("{}", model.error());
  return *model;
}

std::vector<Contender> predictions(const Model& model, std::span<const Bytes> functions) {
  Predictor predictor(model);
  Contender simulator{"the simulator"};
  Contender fast{"the fast model"};
  Contender search{.name = "search_cost", .is_in_cycles = false};
  Contender count{.name = "instructions", .is_in_cycles = false};
  const auto cycles_of = [](const Result<Prediction>& result) {
    return result ? result->cycles : NAN;
  };
  for (const Bytes& code : functions) {
    simulator.costs.push_back(cycles_of(predictor.simulate(code)));
    fast.costs.push_back(cycles_of(predictor.predict(code)));
    const Result<float> cost = predictor.search_cost(code);
    search.costs.push_back(cost ? *cost : NAN);
    std::vector<Instruction> block(code.size());
    const Result<std::size_t> length = predictor.decode(code, block);
    count.costs.push_back(length ? static_cast<float>(*length) : NAN);
  }
  return {simulator, fast, search, count};
}

Contender measurements(std::span<const Bytes> functions) {
  Contender contender{"measure"};
  for (const timing::Measurement& result : timing::measure(functions))
    contender.costs.push_back(result.error.empty() ? static_cast<float>(result.cycles) : NAN);
  return contender;
}

}  // namespace

void print_scores(std::vector<Version> versions, const ScoreOptions& options) {
  if (options.split != "all")
    std::erase_if(versions, [&](const Version& version) { return version.split != options.split; });
  std::vector<Bytes> functions;
  for (const Version& version : versions) {
    if (!(version.cycles > 0)) fail("{} has a version that has not been timed", version.kernel);
    functions.push_back(version.code);
  }
  if (functions.empty()) fail("the table has no version in the split '{}'", options.split);

  const Model model = model_to_score(options);
  std::vector<Contender> contenders = predictions(model, functions);
  if (!options.skips_llvm_mca)
    contenders.push_back({"llvm-mca", training::run_llvm_mca(functions, model.cpu()).cycles});
  if (options.runs_measure) contenders.push_back(measurements(functions));
  if (options.prints_csv) {
    print_costs(contenders, versions);
    return;
  }

  fmt::print("{} versions ({}) on {}, {}\n\n", versions.size(), options.split, model.cpu(),
             model.source());
  fmt::print("{:<24}{:>8}{:>10}{:>13}{:>11}\n", "", "error", "pairs", "close pairs", "time lost");
  for (const Contender& contender : contenders)
    print_contender(contender, versions, options.by_kernel);
}

}  // namespace cyclecast::bench
