// Changes a block that failed its dry run. Each repair returns false if it does not apply.
#pragma once

#include <vector>

#include "timing/prepare/registers.h"
#include "timing/prepare/roles.h"

namespace cyclecast::timing {

/// Returns code to run before each step. It stores a small value where the step is about to load
/// one, or raises an invalid-instruction fault if the step is a jump that is about to be taken.
std::vector<Bytes> rehearsal_extras(const Plan& plan, const Roles& roles, bool strides_cut);

/// Gives a conditional jump the next of its other conditions.
bool change_condition(Step& step, Plan& plan);

/// Swaps an aligned vector move for its unaligned twin.
bool allow_misalignment(Step& step, Plan& plan);

/// If the step is a gather or a scatter, puts a shift before it that makes its indices small.
bool shrink_indices(std::size_t index, Plan& plan);

/// Shortens the constants and the registers by which pointers advance.
bool cut_strides(Plan& plan, const Roles& roles, Registers& registers);

}  // namespace cyclecast::timing
