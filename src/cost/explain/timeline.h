#pragma once

#include <cyclecast/analysis.hpp>

#include "cost/simulator/simulator.h"

namespace cyclecast::cost {

/// Traces some iterations of the simulation, whose steady state is `pace` cycles per iteration.
/// With 0 iterations, it picks enough to show that. Throws Failure beyond max_timeline_rows.
Timeline timeline_of(const Analysis& analysis, const CpuModel& cpu, float pace,
                     std::size_t iterations, CoreWorkspace& workspace);

}  // namespace cyclecast::cost
