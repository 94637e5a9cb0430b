#pragma once

#include "estimate/loops.h"

namespace cyclecast::estimate {

/// A register that changes by a constant in each iteration, and that an exit of the loop tests.
struct Counter {
  std::int64_t step = 0;        ///< 0 if there is none.
  std::optional<double> trips;  ///< If it runs between two constants. Other exits may come first.
};

Counter find_counter(const Loop& loop, const Function& function, const NodeLists& predecessors);

}  // namespace cyclecast::estimate
