#include "estimate/regions/regions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cost/explain/doubts.h"
#include "cost/explain/explanation.h"
#include "cost/simulator/workspace.h"
#include "support/error.h"

namespace cyclecast::estimate {
namespace {

cost::Query query_of(const flow::Region& region) {
  return {region.instructions, x86::mode_of(region.instructions), region.address};
}

/// The library's own message says why the region has no prediction, or no explanation.
Answer refusal(const flow::Region& region, const Model& model) {
  Predictor predictor(model);
  const Result<Prediction> result = predictor.predict(region.bytes);
  return {.error = result ? predictor.explain(region.bytes).error()
                          : describe(result.error(), region.bytes, model)};
}

Answer linear_answer(const flow::Region& region, const Model& model, cost::Workspace& workspace) {
  const Result<Prediction> result =
      cost::ModelAccess::costs(model).predict(query_of(region), workspace);
  if (!result) return refusal(region, model);
  Answer answer{*result};
  if (result->has_placeholder)
    answer.notes.emplace_back(
        "The model never saw one of these forms, and uses a fallback for it.");
  return answer;
}

Answer explained_answer(const flow::Region& region, const cost::CpuModel& cpu,
                        cost::Workspace& workspace,
                        const std::optional<ExplainOptions>& explain) try {
  ExplainOptions options = explain.value_or(ExplainOptions());
  options.mode = x86::mode_of(region.instructions);
  options.address = region.address;
  options.assumed_latencies = region.assumed_latencies;
  const Explanation result =
      cost::explain(region.bytes, region.instructions, cpu, options, workspace);
  return {.prediction = result.prediction,
          .notes = result.notes,
          .explanation = explain ? std::optional(result) : std::nullopt,
          .is_simulated = cpu.simulates()};
} catch (const Failure& failure) {
  return {.error = failure.what()};
}

Answer answer_for(const flow::Region& region, const Model& model, cost::Workspace& workspace,
                  const std::optional<ExplainOptions>& explain, cost::PaceCache* paces) {
  if (region.instructions.size() > max_block_instructions) return refusal(region, model);
  const cost::CpuModel* cpu = cost::ModelAccess::costs(model).hardware();
  const bool needs_core = (explain && explain->timeline) || !region.assumed_latencies.empty();
  if (!cpu) return needs_core ? refusal(region, model) : linear_answer(region, model, workspace);

  auto& own = static_cast<cost::CoreWorkspace&>(workspace);
  cost::Analysis analysis;
  if (cost::analyse(query_of(region), *cpu, own, analysis) != Error{})
    return refusal(region, model);
  if (explain || needs_core) return explained_answer(region, *cpu, workspace, explain);
  Answer answer{.prediction = analysis.prediction,
                .notes = cost::doubts_about(analysis, *cpu),
                .is_simulated = paces && cpu->simulates()};
  if (answer.is_simulated) answer.prediction->cycles = paces->find(analysis, *cpu, own);
  return answer;
}

/// A recorded loop takes what `estimate` says. The rest of the answer is about its hot path.
Answer as_in_run(Answer answer, const std::optional<flow::LoopInRun>& in_run) {
  if (!in_run || !answer.prediction) return answer;
  answer.notes.insert(
      answer.notes.begin(),
      fmt::format("This is the run's mean iteration, with misses and mispredictions. The hot "
                  "path alone takes {:.2f}.",
                  answer.prediction->cycles));
  answer.prediction->cycles = in_run->cycles;
  answer.prediction->bottleneck = in_run->bottleneck;
  answer.outside_core = in_run->outside_core;
  answer.is_simulated = false;
  return answer;
}

}  // namespace

RegionAnalyser::RegionAnalyser(std::span<const Model> models, bool simulates)
    : models_(models.begin(), models.end()), paces_(simulates ? models.size() : 0) {
  for (const Model& model : models)
    workspaces_.push_back(cost::ModelAccess::costs(model).new_workspace());
}

std::vector<PredictedRegion> RegionAnalyser::analyse(std::vector<flow::Region> regions,
                                                     const std::optional<ExplainOptions>& explain) {
  std::vector<PredictedRegion> predicted;
  predicted.reserve(regions.size());
  for (flow::Region& found : regions) {
    auto& [region, answers] = predicted.emplace_back(std::move(found));
    for (std::size_t i = 0; i < models_.size(); ++i)
      answers.push_back(as_in_run(answer_for(region, models_[i], *workspaces_[i], explain,
                                             paces_.empty() ? nullptr : &paces_[i]),
                                  region.in_run.empty() ? std::nullopt : region.in_run[i]));
  }
  return predicted;
}

std::vector<flow::Region> RegionAnalyser::top(flow::RegionFinder& finder, std::size_t count) {
  constexpr std::size_t part_size = 1000;
  const cost::CostModel& costs = cost::ModelAccess::costs(models_[0]);
  std::multimap<double, flow::Region, std::greater<>> best;
  while (!finder.done()) {
    for (flow::Region& region : finder.next(part_size)) {
      double rank = region.share.value_or(0);
      if (!region.share && region.instructions.size() <= max_block_instructions)
        if (const auto result = costs.predict(query_of(region), *workspaces_[0]))
          rank = result->cycles;
      best.emplace(rank, std::move(region));
      if (best.size() > count) best.erase(std::prev(best.end()));
    }
  }
  std::vector<flow::Region> regions;
  for (auto& [rank, region] : best) regions.push_back(std::move(region));
  return regions;
}

std::size_t count_failures(std::span<const PredictedRegion> regions) {
  std::size_t failures = 0;
  for (const PredictedRegion& predicted : regions)
    failures +=
        std::ranges::count_if(predicted.answers, [](const Answer& one) { return !one.prediction; });
  return failures;
}

}  // namespace cyclecast::estimate
