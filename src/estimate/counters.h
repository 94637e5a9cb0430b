#pragma once

#include "estimate/loops.h"

namespace cyclecast::estimate {

Counter find_counter(const Loop& loop, const Function& function, const NodeLists& predecessors);

}  // namespace cyclecast::estimate
