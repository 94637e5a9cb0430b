// Unrolling and vectorizing make several versions of a loop: a wide one, and narrower ones for what
// it leaves over. Guards choose among them.
#pragma once

#include "estimate/loops.h"

namespace cyclecast::estimate {

/// The copies of the version whose leftovers this one takes, or 0 if it is the widest.
std::uint32_t next_wider_version(const Loop& loop, const Function& function);

/// Makes the guards lead to the widest version, as they do if the loop is long and its arrays do
/// not overlap. Every loop keeps its trips.
void prefer_widest_versions(Function& function, const NodeLists& predecessors);

}  // namespace cyclecast::estimate
