#pragma once

#include "calibration/linear/variance.h"
#include "cost/linear/models.h"
#include "learn/regression/least_squares.h"

namespace cyclecast::training {

enum class Weighting {
  none,
  variance,  ///< By the inverse of FormVariances::variance_of.
  relative,  ///< By the inverse square of the label, which fits the relative error.
};

struct LinearOptions {
  cost::linear::Extra extra = cost::linear::Extra::none;
  cost::linear::Edges edges = cost::linear::Edges::true_only;
  bool carried = false;
  bool takes_maximum = false;
  /// How often to find the paths again, with the weights that the last fit suggests.
  int refits = 0;
  /// A pair that occurs less often than this gets no coefficient: it would only fit noise, slowly.
  int least_pair_count = 5;
  /// Between the variance classes, each of which is a stage. None for a single stage.
  std::vector<double> thresholds;
  Weighting weighting = Weighting::none;
  learn::SolverOptions solver;
};

struct LinearFit {
  cost::linear::LinearModel model;         ///< Without an identity.
  std::vector<learn::Convergence> solves;  ///< In order.
};

/// `examples` must not be empty. Throws Failure if they do not suit the options.
LinearFit fit_linear(ExampleSpan examples, const LinearOptions& options);

}  // namespace cyclecast::training
