// Times the kernels as whole calls on arrays.
#pragma once

#include <span>
#include <vector>

#include "kernels/kernel.h"

namespace cyclecast::bench {

/// Returns, for each kernel, the core cycles that one more byte of its size adds to a call.
/// Throws Failure if the machine stays too busy.
std::vector<double> cycles_per_byte(std::span<const Kernel> kernels);

}  // namespace cyclecast::bench
