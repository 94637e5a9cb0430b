#pragma once

#include <vector>

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

inline bool has_carried_chain(const Analysis& analysis) { return analysis.chains.bound > 0; }

/// For each instruction, whether it is on the slowest cycle of dependences or, in a block that has
/// none, on the critical path of one pass.
std::vector<bool> critical_chain(const Analysis& analysis, const Parameters& core);

}  // namespace cyclecast::cost
