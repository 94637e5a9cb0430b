// What to try, for each part of a loop's, a function's or a run's cycles that matters.
#pragma once

#include "estimate/function.h"

namespace cyclecast::estimate {

struct Advice {
  const char* part;  ///< It is "core", "memory", "mispredictions" or "kernel".
  double share;      ///< Of the cycles with the kernel's, from 0 to 1.
  std::string text;  ///< One or two sentences.
};

/// Each has the largest part first, and is empty for a recording without events.
std::vector<Advice> advise(const LoopEstimate& loop);
std::vector<Advice> advise(const FunctionEstimate& function);
std::vector<Advice> advise(std::span<const FunctionEstimate* const> run);

}  // namespace cyclecast::estimate
