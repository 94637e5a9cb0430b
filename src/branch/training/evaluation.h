// Predicts every branch with a model that never saw its family, and scores the predictions.
#pragma once

#include <array>

#include "branch/training/learner.h"

namespace cyclecast::branches {

/// For each program its fold. A family stays whole, and the folds get about as many rows each.
/// There are fewer than `count` folds if there are fewer families. Throws Failure for one family.
std::vector<unsigned> assign_folds(const BranchTable& table, unsigned count);

struct Split {
  BranchTable training;
  BranchTable held_out;
};

Split split(const BranchTable& table, const std::vector<unsigned>& folds, unsigned held_out_fold);

/// Whole families of the table, in an order that only their names decide, until there are `count`
/// programs or none is left.
BranchTable first_programs(const BranchTable& table, std::size_t count);

struct HeldOut {
  Predictions predictions;
  std::vector<double> gains;           ///< Summed over the folds' models.
  std::map<std::string, int> choices;  ///< In how many folds tuning chose each value.
};

/// Trains one model for each fold on all the others, `jobs` at a time. Throws Failure.
HeldOut cross_validate(const BranchTable& table, const std::vector<unsigned>& folds,
                       const Learner& learner, unsigned jobs);

/// What the predictor says of each record, unless it has a hint.
Predictions predict_all(const BranchTable& table, const BranchPredictor& predictor);

enum Metric { per_branch, weighted, hard, brier, metric_count };

/// Miss rates are in percent, and a prediction of exactly one half counts as half a miss. A metric
/// is NaN for a program without such branches.
using Scores = std::array<double, metric_count>;

struct Column {
  std::string name;
  std::string protocol;
  std::vector<Scores> programs;
  Scores mean;            ///< Over programs.
  Scores standard_error;  ///< Of that mean.
  Scores mean_by_size;    ///< Programs weighted by their executed branches, as in the paper.
};

Column score(const BranchTable& table, const Predictions& predictions, std::string name,
             std::string protocol);

/// LLVM's heuristics, the same with their better rule for ties, and the perfect predictor.
std::vector<Column> baselines(const BranchTable& table);

/// The result of `branches evaluate`: several predictors, scored on the same branches.
struct Study {
  const BranchTable& table;
  std::string feature_set;
  std::vector<Column> columns;
  std::vector<double> gains;  ///< These are of the last learner that reports its features' gains.
  bool weighs_own_model = false;  ///< The first column is the built-in model, on a user's counts.
};

/// A model that was trained on the code that it predicts comes near the perfect predictor.
struct OwnModel {
  double built_in_misses;  ///< Both are weighted miss rates.
  double fewest_misses;

  bool would_pay() const {
    constexpr double least_points = 5;
    return built_in_misses - fewest_misses >= least_points;
  }
};

/// The study must end in its baselines.
inline OwnModel own_model(const Study& study) {
  return {study.columns.front().mean[weighted], study.columns.back().mean[weighted]};
}

/// Returns the features with their percentage of all gain, the most important first.
std::vector<std::pair<std::string, double>> ranking(const Study& study);

}  // namespace cyclecast::branches
