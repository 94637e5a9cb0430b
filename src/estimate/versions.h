// Unrolling and vectorizing make several versions of a loop: a wide one, and narrower ones for what
// it leaves over. Guards choose among them.
#pragma once

#include "estimate/loops.h"

namespace cyclecast::estimate {

/// The most iterations of the source that any version of the loop does at a time.
std::uint32_t widest_version(const Loop& loop, const Function& function);

/// Makes the guards lead to the widest version, as they do if the loop is long and its arrays do
/// not overlap. Every loop keeps its trips.
void prefer_widest_versions(Function& function, const NodeLists& predecessors);

}  // namespace cyclecast::estimate
