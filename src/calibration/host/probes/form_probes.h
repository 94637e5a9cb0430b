// The probes of each form's throughput and latencies, and the costs that they show.
#pragma once

#include "calibration/host/clock.h"
#include "cost/model/cpu_model.h"
#include "timing/generate/probes.h"

namespace cyclecast::training {

struct FormProbes {
  x86::FormId form;
  std::shared_ptr<const timing::Pattern> pattern;
  x86::Instruction sample;
  std::vector<timing::Probe> probes;  ///< The first shows the throughput.
  /// The first again, as a loop. That is slower to time, but sure to come from the op cache.
  Bytes throughput_loop;
  /// False if the probes hit a delay that real code does not, such as a microcode assist.
  bool is_readable;
};

/// Returns the probes of every form that can be timed on a CPU with these features.
std::vector<FormProbes> form_probes(const x86::Features& features);

std::vector<Bytes> blocks_of(std::span<const FormProbes> forms);

/// The cycles of one copy among independent ones, if that has been timed.
std::optional<float> throughput_of(const FormProbes& form, const Clock& clock);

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
