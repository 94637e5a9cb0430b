// Works out how to call a block that ends in a return, again and again, as if each call were the
// only one.
#pragma once

#include "timing/prepare/plan.h"

namespace cyclecast::timing {

/// Fills in `calls` and `counter`. The plan's last step must be the return.
void plan_calls(Plan& plan);

}  // namespace cyclecast::timing
