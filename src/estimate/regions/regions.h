// The third stage of predict: regions go in, and come out with an answer from each model.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <optional>

#include "cost/bounds/steps.h"
#include "flow/regions.h"

namespace cyclecast::pipeline {

/// What one model says of one region.
struct Answer {
  std::optional<Prediction> prediction;
  std::string error;               ///< This says why there is no prediction.
  std::vector<std::string> notes;  ///< These say which of the model's costs are in doubt.
  std::optional<Explanation> explanation;
};

struct PredictedRegion {
  flow::Region region;
  std::vector<Answer> answers;  ///< There is one for each model.
};

class RegionAnalyser {
 public:
  explicit RegionAnalyser(std::span<const Model> models)
      : predictors_(models.begin(), models.end()) {}

  /// An answer has an explanation only if there are options for one and its model has bounds.
  std::vector<PredictedRegion> analyse(std::vector<flow::Region> regions,
                                       const std::optional<ExplainOptions>& explain);

  /// Takes all that the finder has, and returns the `count` regions with the largest share of the
  /// run or, without a profile, with the most cycles on the first model.
  std::vector<flow::Region> top(flow::RegionFinder& finder, std::size_t count);

 private:
  std::vector<Predictor> predictors_;
  std::unique_ptr<cost::Workspace> workspace_ = cost::new_workspace();
};

/// Counts the answers that have no prediction.
std::size_t count_failures(std::span<const PredictedRegion> regions);

}  // namespace cyclecast::pipeline
