#pragma once

#include <string>
#include <vector>

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

/// Returns a sentence for each reason to doubt the block's prediction: a cost that the user has
/// assumed, a placeholder, or inferred costs that make up a third or more of the bottleneck.
std::vector<std::string> doubts_about(const Analysis& analysis, const CpuModel& cpu);

}  // namespace cyclecast::cost
