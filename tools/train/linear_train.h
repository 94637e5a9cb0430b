// The part of `blocks train` that makes the linear models and the support vector model.
#pragma once

#include "calibration/linear/fit.h"
#include "calibration/linear/support_vector_fit.h"
#include "train/data_options.h"

namespace cyclecast::tools {

struct LinearTrainOptions {
  std::uint64_t seed = 1;
  training::LinearOptions linear;
  /// These two override those of the kind.
  std::optional<training::Weighting> weighting;
  std::optional<int> refits;
  std::size_t subsample = training::default_subsample;
  learn::SupportVectorOptions support_vectors;
};

/// The values of --kind, after `main_kind`.
std::vector<std::string> kind_names(const std::string& main_kind);

/// `options` must outlive the parse.
void add_linear_options(CLI::App& command, LinearTrainOptions& options);

/// Throws UsageFailure if an option was given that means nothing for this kind, or the main one.
void check_linear_options(const CLI::App& command, const std::string& kind);

/// Trains, writes the model and reports on it. Throws Failure.
void train_linear(const std::string& kind, const LinearTrainOptions& options,
                  const DataOptions& data, const std::string& cpu, const std::string& output);

}  // namespace cyclecast::tools
