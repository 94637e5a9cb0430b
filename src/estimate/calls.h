#pragma once

#include "estimate/function.h"

namespace cyclecast::estimate {

/// Sets each function's cycles to its own plus its callees', and notes the calls that are left out.
/// `functions` are all those of their files, in order.
void add_callees(std::span<Function> functions);

}  // namespace cyclecast::estimate
