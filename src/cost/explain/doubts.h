#pragma once

#include <string>
#include <vector>

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// Returns a sentence for each reason to doubt the block's prediction: a cost that the user has
/// assumed, a placeholder, or inferred costs that make up a third or more of the bottleneck.
std::vector<std::string> doubts_about(x86::Block block, Mode mode, const CpuModel& cpu,
                                      Workspace& workspace);

}  // namespace cyclecast::cost
