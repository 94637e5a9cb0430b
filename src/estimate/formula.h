// A function's cycles in terms of its loops' trip counts, such as "12 + 1.5 × n".
#pragma once

#include "estimate/calls.h"

namespace cyclecast::estimate {

/// `functions` must have their callees added.
Formulas find_formulas(const FunctionEstimate& function, AllFunctions functions);

}  // namespace cyclecast::estimate
