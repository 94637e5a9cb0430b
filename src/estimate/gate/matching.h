// Which function of the old version each function of the new one is.
#pragma once

#include "estimate/estimate.h"

namespace cyclecast::estimate {

/// `before` is null if the function was added, and `after` if it was removed.
struct Counterparts {
  const FunctionEstimate* before;
  const FunctionEstimate* after;

  const FunctionEstimate& function() const { return after ? *after : *before; }
  bool is_comparable() const {
    return before && after && before->error.empty() && after->error.empty();
  }
};

/// Copies of a function that have changed in the same way are listed once.
std::vector<Counterparts> match_functions(const Estimate& before, const Estimate& after);

}  // namespace cyclecast::estimate
