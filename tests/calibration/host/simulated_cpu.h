// A CPU for the probes to time: a model with planted values, run on the simulator.
#pragma once

#include "blocks.h"
#include "calibration/host/probes/reader.h"

namespace cyclecast::testing {

inline cost::FormCost form_in(const cost::CpuModel& cpu, std::string_view form) {
  return cpu.cost(cpu.row_of(x86::find_form(form).value()));
}

inline void plant(cost::CpuModel& cpu, std::string_view form,
                  const std::function<void(cost::FormCost&)>& change) {
  cost::FormCost cost = form_in(cpu, form);
  change(cost);
  training::set_cost(cpu, *x86::find_form(form), cost);
}

inline void plant_slow_multiply(cost::CpuModel& cpu) {
  plant(cpu, "imul r64, r64", [](cost::FormCost& cost) {
    cost.latency += 2;
    cost.destination_latency += 2;
  });
}

/// The core is shared during the first `noisy_calls` calls, which doubles their figures.
inline training::Measure simulated(const cost::CpuModel& truth, int noisy_calls = 0) {
  return [truth, noisy_calls](std::span<const Bytes> blocks, const timing::Options&) mutable {
    const bool calm = noisy_calls == 0;
    if (!calm) --noisy_calls;
    const auto workspace = truth.new_workspace();
    x86::Decoder decoder;
    std::vector<timing::Measurement> results;
    for (const Bytes& bytes : blocks) {
      timing::Measurement& result = results.emplace_back(timing::Measurement{.error = "it faults"});
      if (const auto block = decoder.decode(bytes))
        if (const auto answer = truth.simulate({*block, x86::mode_of(*block)}, *workspace))
          result = {.cycles = answer->cycles * (calm ? 1 : 2), .calm = calm, .clean = calm};
    }
    return results;
  };
}

}  // namespace cyclecast::testing
