// Finds the costs that explain the timings of each form's probes.
#pragma once

#include "calibration/host/probes/form_probes.h"

namespace cyclecast::training {

/// Lists what to time again because the first timing contradicts the model, and so would change it.
std::vector<Bytes> surprising_probes(const cost::CpuModel& cpu, std::span<const FormProbes> forms,
                                     const Clock& clock);

/// Sets each form's latencies, idiom, domain and throughput to what explains its probes. A form
/// whose probes are then all explained counts as measured.
void read_forms(cost::CpuModel& cpu, std::span<const FormProbes> forms, const Clock& clock);

struct ProbeAgreement {
  std::size_t probes = 0;
  std::size_t close = 0;  ///< The number of probes that the model predicts within 10%.
};

ProbeAgreement agreement(const cost::CpuModel& cpu, std::span<const FormProbes> forms,
                         const Clock& clock);

}  // namespace cyclecast::training
