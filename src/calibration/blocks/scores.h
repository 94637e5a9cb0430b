#pragma once

#include <span>

#include "calibration/blocks/examples.h"

namespace cyclecast::training {

struct Scores {
  std::size_t blocks = 0;  ///< Those with a prediction. The rest are not scored.
  double mean_error = 0;   ///< Of |predicted - measured| / measured.
  double median_error = 0;
  double rms = 0;  ///< In cycles.
  double tau = 0;
};

/// `predicted` has a value, or NaN, for each example.
Scores score(const Examples& examples, std::span<const float> predicted);

/// Kendall's tau-b, in O(n log n). It is 0 where either side is all ties.
double kendall_tau(std::vector<std::pair<float, float>> pairs);

}  // namespace cyclecast::training
