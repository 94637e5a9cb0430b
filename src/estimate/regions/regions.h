// The third stage of predict: regions go in, and come out with an answer from each model.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <optional>

#include "cost/model/cost_model.h"
#include "cost/simulator/pace_cache.h"
#include "program/flow/regions.h"

namespace cyclecast::estimate {

/// What one model says of one region.
struct Answer {
  std::optional<Prediction> prediction;
  std::string error;               ///< This says why there is no prediction.
  std::vector<std::string> notes;  ///< These say which of the model's costs are in doubt.
  std::optional<Explanation> explanation;
  bool is_simulated = false;
  std::string_view outside_core;  ///< As in flow::LoopInRun.

  /// There must be a prediction.
  std::string_view bottleneck() const {
    return outside_core.empty() ? to_string(prediction->bottleneck) : outside_core;
  }
};

struct PredictedRegion {
  flow::Region region;
  std::vector<Answer> answers;  ///< There is one for each model.
};

class RegionAnalyser {
 public:
  /// Without `simulates`, answers that need no explanation come from the fast model.
  RegionAnalyser(std::span<const Model> models, bool simulates);

  /// An answer has an explanation only if there are options for one and its model has bounds.
  std::vector<PredictedRegion> analyse(std::vector<flow::Region> regions,
                                       const std::optional<ExplainOptions>& explain);

  /// Takes all that the finder has, and returns the `count` regions with the largest share of the
  /// run or, without a profile, with the most cycles on the first model.
  std::vector<flow::Region> top(flow::RegionFinder& finder, std::size_t count);

 private:
  std::vector<Model> models_;
  std::vector<std::unique_ptr<cost::Workspace>> workspaces_;  ///< There is one for each model.
  std::vector<cost::PaceCache> paces_;  ///< One for each model, or none if nothing is simulated.
};

/// Counts the answers that have no prediction.
std::size_t count_failures(std::span<const PredictedRegion> regions);

}  // namespace cyclecast::estimate
