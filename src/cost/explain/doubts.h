#pragma once

#include <string>
#include <vector>

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

/// Returns a sentence for each caveat of the block's prediction: a cost assumed by the user, a
/// placeholder cost, or inferred costs that make up a third or more of the bottleneck.
std::vector<std::string> doubts_about(const Analysis& analysis, const CpuModel& cpu);

}  // namespace cyclecast::cost
