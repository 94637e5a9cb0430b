// What cycles are spent on, and which of those things takes the most.
#pragma once

#include "estimate/function.h"

namespace cyclecast::estimate {

/// One of the things that cycles are spent on.
struct Part {
  std::string_view name;  ///< As in Advice.
  const char* key;        ///< As in JSON.
  double Cycles::* cycles;
};

inline constexpr auto cycle_parts =
    std::to_array<Part>({{"core", "core_cycles", &Cycles::core},
                         {"memory", "memory_cycles", &Cycles::memory},
                         {"mispredictions", "misprediction_cycles", &Cycles::mispredictions},
                         {"kernel", "kernel_cycles", &Cycles::kernel}});

inline const Part& largest_part(const Cycles& cycles) {
  return *std::ranges::max_element(cycle_parts, {},
                                   [&](const Part& part) { return cycles.*part.cycles; });
}

/// Names the largest part of a recorded loop's own cycles. It is empty if that is the core.
inline std::string_view bottleneck_outside_core(const LoopEstimate& loop) {
  const Part& part = largest_part(loop.cost().own);
  return loop.function->events && part.cycles != &Cycles::core ? part.name : "";
}

}  // namespace cyclecast::estimate
