#pragma once

#include <cyclecast/analysis.hpp>

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// A gain below this is lost in the model's own error.
inline constexpr float least_speed_up = 1.03F;

/// Sets `next_bound` and `advice` from the rest of the explanation.
void add_advice(const Renamed& renamed, const CpuModel& cpu, Explanation& explanation);

}  // namespace cyclecast::cost
