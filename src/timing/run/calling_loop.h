// Writes the loop that calls a function in mode `call`.
#pragma once

#include "timing/prepare/plan.h"
#include "timing/prepare/registers.h"

namespace cyclecast::timing {

/// Returns the loop, which ends by jumping past its own last byte. The function must start
/// `function_distance` bytes after that.
Bytes calling_loop(const Plan& plan, const Registers& registers, std::size_t function_distance);

/// Returns `mov` of this value to a general register, in its shortest form.
Bytes set_register(int number, std::uint64_t value);

}  // namespace cyclecast::timing
