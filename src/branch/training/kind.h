// What makes a kind of learner: its parameters, how it is fitted, and how it is loaded.
#pragma once

#include <functional>

#include "branch/training/table.h"
#include "learn/classifiers/xgboost.h"

namespace cyclecast::branches {

/// A probability of the left edge for each record of a table.
using Predictions = std::vector<float>;
using BranchPredictor = std::function<Predictions(const BranchTable&)>;

struct FitOptions {
  bool show_progress = false;
  std::string checkpoint;  ///< A file from which a long training resumes, or none.
};

struct Fitted {
  std::string payload;        ///< What a model file stores.
  std::vector<double> gains;  ///< For each feature; empty unless the model is made of trees.
};

struct Kind {
  std::string name;
  learn::Parameters defaults;
  std::string tuned;                    ///< The parameter that cross-validation chooses, if any.
  std::vector<std::string> candidates;  ///< Its values.
  bool reads_features = true;
  /// The table may hold switches and selects too. Throws Failure.
  Fitted (*fit)(const BranchTable&, const learn::Parameters&, const FitOptions&);
  /// For rows of `width` features. Throws Failure, with the cause alone, if it is damaged.
  BranchPredictor (*load)(std::string_view payload, std::size_t width);
  /// The same, for what the plugin makes of the model. Null if the plugin cannot use it.
  BranchPredictor (*load_as_written)(std::string_view payload, std::size_t width) = nullptr;
};

std::vector<Kind> tree_kinds();
std::vector<Kind> exemplar_kinds();

/// The table's conditional branches, with equal rows merged. The target is the share of the left
/// edge. A large program counts for less than its share of the rows, and a hot branch for a little
/// more than a cold one. The weights average 1 before merging, or more in a small table.
learn::Samples direction_samples(const BranchTable& table);

/// Sites of every class. One counts by its share of its program's executions, to the power `heat`.
learn::Samples hot_samples(const BranchTable& table, double heat);

/// The parameter as a number. Throws UsageFailure unless it is one above zero.
double positive_parameter(const learn::Parameters& parameters, const std::string& name);

}  // namespace cyclecast::branches
