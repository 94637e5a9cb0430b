// Trains the kinds of branch model on a table, and stores and loads them.
#pragma once

#include "branch/training/kind.h"

namespace cyclecast::branches {

struct Learner {
  std::string kind = "boosted";
  learn::Parameters parameters;  ///< Those that the user has fixed.
  bool tune = true;              ///< Choose among the kind's candidates by cross-validation.
  bool as_written = false;       ///< Predict as the plugin does by default, which often abstains.
};

struct TrainedModel {
  Fitted fitted;
  BranchPredictor predictor;  ///< For tables with the training table's features.
  Learner learner;            ///< With all of its parameters.
  std::size_t programs = 0;
  std::size_t branches = 0;
};

/// The six learners of the study.
std::vector<std::string> learner_kinds();

/// Whether the name is that of a graph network, which only `cyclecast-gnn` provides.
bool is_graph_kind(std::string_view name);

/// Adds a kind. Not while another thread trains.
void provide_kind(Kind kind);

/// Null if it is not provided.
const Kind* find_kind(std::string_view name);

/// The features of the set `paper` or `full`.
std::span<const std::string> feature_set(const std::string& name);

/// Sees nothing but the table, whose rows must all have been executed. Throws Failure if there is
/// nothing to learn.
TrainedModel train(const BranchTable& table, const Learner& learner,
                   const FitOptions& options = {});

/// The file for a model that was trained on `table`.
std::string model_file(const TrainedModel& model, const BranchTable& table);

struct StoredModel {
  std::string path;
  std::string kind;
  std::vector<std::string> features;  ///< Those that a row must have, in order.
  std::string payload;

  /// Its kind must be provided. Throws Failure.
  BranchPredictor predictor(bool as_written = false) const;
};

/// The model in the file, or the embedded one if `path` is empty. Throws Failure.
StoredModel load_model(const std::string& path);

}  // namespace cyclecast::branches
