#pragma once

#include <functional>
#include <map>
#include <string>

#include "learn/classifiers/samples.h"
#include "learn/trees/ensemble.h"

namespace cyclecast::learn {

using Parameters = std::map<std::string, std::string>;

struct FittedTrees {
  trees::Ensemble ensemble;
  std::vector<double> gains;  ///< By how much the splits on each feature lowered the loss.
};

/// Trains on one thread, so the result is repeatable. `parameters` are XGBoost's, and `rounds`.
/// The objective is reg:logistic or reg:squarederror. Throws Failure.
FittedTrees fit_trees(const Samples& samples, Parameters parameters,
                      const std::function<void()>& after_round = {});

}  // namespace cyclecast::learn
