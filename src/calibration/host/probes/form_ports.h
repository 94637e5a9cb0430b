// Finds each form's rename slots and ports, by timing it among instructions whose own are known.
#pragma once

#include "calibration/host/probes/form_probes.h"
#include "calibration/host/probes/port_layout.h"

namespace cyclecast::training {

/// Times mixes of the forms with fillers and blockers, in the forms' order until the clock's
/// deadline, and sets the forms' micro-ops and port uses from them. The forms' own probes must have
/// been timed. Ports that a table gives as measured stay, unless the throughput rules them out.
void probe_ports(cost::CpuModel& cpu, std::span<const Blocker> blockers,
                 std::span<const FormProbes> forms, Clock& clock);

}  // namespace cyclecast::training
