// Keeps the x87 stack from overflowing or underflowing while a block repeats.
#pragma once

#include "timing/prepare/plan.h"

namespace cyclecast::timing {

/// Repeating a block that pushes more than it pops, or less, would soon make every x87 instruction
/// take a slow path. Appends what levels the stack, and sets `plan.x87_depth`.
void balance_x87_stack(Plan& plan);

}  // namespace cyclecast::timing
