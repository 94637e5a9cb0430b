#pragma once

#include <cyclecast/analysis.hpp>

namespace cyclecast::cost {

/// Sets `next_bound` and `advice` from the rest of the explanation.
void add_advice(Explanation& explanation);

}  // namespace cyclecast::cost
