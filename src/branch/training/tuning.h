#pragma once

#include "branch/training/kind.h"

namespace cyclecast::branches {

/// The value of the kind's tuned parameter that misses least per branch, when each half of the
/// table's families is predicted from a sample of the other half. It is the first candidate if the
/// table cannot be split so.
std::string best_candidate(const BranchTable& table, const Kind& kind,
                           learn::Parameters parameters);

}  // namespace cyclecast::branches
