// Finds the sizes and latencies of the caches and TLBs, and the penalty of a misprediction.
#pragma once

#include "cost/model/cpu_model.h"
#include "timing/machine.h"

namespace cyclecast::training {

/// Sets those that the machine's timings show. This takes a few seconds.
void probe_hierarchy(cost::CpuModel& cpu, const timing::Machine& machine);

}  // namespace cyclecast::training
