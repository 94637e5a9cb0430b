#pragma once

#include <cyclecast/analysis.hpp>

#include "cost/simulator/simulator.h"

namespace cyclecast::cost {

/// Some iterations of the simulation whose pace is `pace`. With 0 iterations, it shows enough for
/// that to be seen. Throws Failure beyond max_timeline_rows.
Timeline timeline_of(const Analysis& analysis, const CpuModel& cpu, float pace,
                     std::size_t iterations, CoreWorkspace& workspace);

}  // namespace cyclecast::cost
