// The probes of each form's throughput and latencies.
#pragma once

#include "calibration/host/clock.h"
#include "cost/model/cpu_model.h"
#include "timing/generate/probes.h"

namespace cyclecast::training {

/// Beside this many throughput probes, a loop's own jump hardly counts.
inline constexpr int probes_in_loop = 6;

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

}  // namespace cyclecast::training
