// Finds the sizes of the reorder buffer, the schedulers, the register files, the load and store
// queues, and the op cache.
#pragma once

#include "calibration/host/clock.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

/// Sets each size that the timings show. A scheduler that the timings show to be part of the main
/// one gets 0.
void probe_capacities(cost::CpuModel& cpu, Clock& clock);

}  // namespace cyclecast::training
