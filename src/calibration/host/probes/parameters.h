// A directed probe for each parameter of the core that a few short blocks can isolate.
#pragma once

#include "calibration/host/clock.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

/// Sets the rename width and the latency of a load, which all other probes are read against.
void probe_basics(cost::CpuModel& cpu, Clock& clock);

/// The blocks that read_parameters wants to have been timed.
std::vector<Bytes> parameter_probes();

/// Sets each parameter to the value that brings the simulator closest to its probe's timings. The
/// parameter counts as measured if the timings depend on it and the simulator then matches them.
void read_parameters(cost::CpuModel& cpu, const Clock& clock);

}  // namespace cyclecast::training
