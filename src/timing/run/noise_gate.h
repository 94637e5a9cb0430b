// Decides whether the core is quiet ("calm" in the names below), which means that no other thread
// shares it. A busy sibling thread, ours or another tenant's, can halve a block's throughput for
// microseconds or for seconds.
#pragma once

#include <array>
#include <chrono>
#include <functional>

#include "timing/run/clock.h"

namespace cyclecast::timing {

/// Returns the nops per cycle that this CPU is known to reach, or 0 if nothing is known. Without
/// this floor, a sibling that is always busy would go unnoticed.
double least_width_of_host();

/// The gate is plain data, so that it can pass from worker to worker through shared memory.
class NoiseGate {
 public:
  /// `patience` is the total time that it will wait for a quiet core, over all calls.
  explicit NoiseGate(std::chrono::nanoseconds patience, double least_width = least_width_of_host())
      : patience_(patience), width_(least_width) {}

  /// Takes a new sample, and says whether the core has been quiet since before the previous one.
  bool stayed_calm(const CoreState& sample = sample_core());
  /// Returns true once the core is quiet, or false when the time to wait has run out.
  bool wait_for_calm(const std::function<CoreState()>& sample = sample_core);
  void add_patience(std::chrono::nanoseconds time) { patience_ += time; }

  /// These two come from the last two samples.
  double ticks_per_cycle() const {
    return (before_.ticks_per_cycle_after + last_.ticks_per_cycle) / 2;
  }
  double loads_per_cycle() const { return (last_.loads_per_cycle + before_.loads_per_cycle) / 2; }
  /// The best sustained rate of nops per cycle that was seen, or that is known for this CPU.
  double width() const { return width_; }
  /// Rises during a wait, which distinguishes a waiting worker from one whose block hangs.
  std::size_t naps() const { return naps_; }
  /// Says whether a rate of nops is close enough to the width.
  bool admits(double nops_per_cycle) const;

 private:
  std::chrono::nanoseconds patience_;
  double width_;
  double best_load_rate_ = 0;
  double best_multiply_rate_ = 0;
  CoreState last_{};
  CoreState before_{};
  std::size_t naps_ = 0;
  std::size_t samples_ = 0;
  std::uint32_t history_ = 0;  ///< Bit n is set if the nth sample before the last one passed.
  std::array<CoreState, 32> recent_{};
};

}  // namespace cyclecast::timing
