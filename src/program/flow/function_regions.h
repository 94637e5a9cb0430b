// What is costed of a function in which nothing is marked.
#pragma once

#include "program/flow/disassemble.h"
#include "program/flow/selection.h"

namespace cyclecast::flow {

/// Returns the function's innermost loops or, if it has none, its basic blocks.
std::vector<Region> regions_of(const Extent& extent, const Disassembly& code,
                               const Selection& selection);

}  // namespace cyclecast::flow
