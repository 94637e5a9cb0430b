// What the hardware's branch predictor misses, judged from how often each branch goes each way.
#pragma once

#include "estimate/frequencies.h"

namespace cyclecast::estimate {

/// For each block, how often the hardware mispredicts its branch in one call.
std::vector<double> find_mispredictions(const flow::Function& function, const LoopNest& nest,
                                        std::span<const Trips> trips,
                                        const Frequencies& frequencies);

}  // namespace cyclecast::estimate
