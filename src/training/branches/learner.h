// Trains the kinds of branch model on a table, and stores and loads them.
#pragma once

#include <functional>

#include "learn/classifiers/xgboost.h"
#include "training/branches/table.h"

namespace cyclecast::branches {

/// From a row of features to the probability of the left edge.
using BranchPredictor = std::function<float(std::span<const std::uint8_t>)>;

struct Learner {
  std::string kind = "boosted";
  learn::Parameters parameters;  ///< Those that differ from the kind's defaults.
};

struct TrainedModel {
  BranchPredictor predictor;  ///< For rows with the training table's features.
  std::string payload;        ///< What a model file stores.
  std::vector<double> gains;  ///< For each feature; empty unless the model is made of trees.
  Learner learner;            ///< With all of its parameters.
  std::size_t programs = 0;
  std::size_t branches = 0;
};

std::vector<std::string> learner_kinds();

/// The features of the set `paper` or `full`.
std::span<const std::string> feature_set(const std::string& name);

/// Trains on the chosen programs, and reads no row of any other. All rows must have been executed.
/// Throws Failure if there is nothing to learn.
TrainedModel train(const BranchTable& table, const std::vector<bool>& programs,
                   const Learner& learner, bool show_progress);

/// The file for a model that was trained on `table`.
std::string model_file(const TrainedModel& model, const BranchTable& table);

struct StoredModel {
  std::vector<std::string> features;  ///< Those that a row must have, in order.
  BranchPredictor predictor;
};

/// The model in the file, or the embedded one if `path` is empty. Throws Failure.
StoredModel load_model(const std::string& path);

}  // namespace cyclecast::branches
