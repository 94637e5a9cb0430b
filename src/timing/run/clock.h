// Reads the time-stamp counter, and samples the core to learn how many of the counter's ticks a
// cycle takes, and how much of the core another thread is using.
#pragma once

#include <cstdint>

namespace cyclecast::timing {

inline std::uint64_t ticks_now() {
  __builtin_ia32_lfence();
  const std::uint64_t ticks = __builtin_ia32_rdtsc();
  __builtin_ia32_lfence();
  return ticks;
}

template <class Action>
std::uint64_t ticks_of(const Action& action) {
  const std::uint64_t start = ticks_now();
  action();
  return ticks_now() - start;
}

/// A sibling thread that shares the core lowers the three rates.
struct CoreState {
  double ticks_per_cycle;  ///< This drifts with the core's frequency.
  double nops_per_cycle;   ///< The core's width, or about half of it beside a busy sibling.
  /// These loads hit L1. On some cores their rate varies even when the sibling is idle.
  double loads_per_cycle;
  double multiplies_per_cycle;  ///< These are 128 bits wide, which needs no warm-up on any core.
  /// The cycle is timed again after the rates, which mean nothing if it has changed. Zen 4 halves
  /// its clock for microseconds at a time around bursts of vector code.
  double ticks_per_cycle_after;
};

/// This takes a few microseconds.
CoreState sample_core();

}  // namespace cyclecast::timing
