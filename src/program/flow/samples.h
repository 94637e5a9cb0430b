// The loops of a function in which a sampling profiler has seen the program.
#pragma once

#include "program/flow/describe.h"

namespace cyclecast::flow {

/// Each region follows its loop's hot path, and has its share of the samples. With a `wanted`
/// block, only the loop around that is returned.
std::vector<Region> sampled_loops(const Extent& extent, const Function& function,
                                  std::optional<BlockIndex> wanted);

}  // namespace cyclecast::flow
