// What is costed of a function in which nothing is marked.
#pragma once

#include "flow/basic_blocks.h"
#include "flow/selection.h"

namespace cyclecast::flow {

/// Returns the function's innermost loops or, if it has none, its basic blocks.
std::vector<Region> regions_of(const Function& function, const DecodedFunction& code,
                               const Selection& selection);

}  // namespace cyclecast::flow
