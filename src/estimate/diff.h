#pragma once

#include "estimate/estimate.h"

namespace cyclecast::estimate {

/// One function in two versions. Its cycles include its callees'.
struct Change {
  const Function* before;  ///< Null if it was added.
  const Function* after;   ///< Null if it was removed.
  /// The two parts of the change, in percent of the cycles before.
  double cost = 0;
  double frequency = 0;

  const Function& function() const { return after ? *after : *before; }
  bool is_comparable() const {
    return before && after && before->error.empty() && after->error.empty();
  }
  double total() const { return cost + frequency; }
};

/// The largest change first, and then the functions that cannot be compared. The estimates must
/// have one model, and outlive the result.
std::vector<Change> compare(const Estimate& before, const Estimate& after);

}  // namespace cyclecast::estimate
