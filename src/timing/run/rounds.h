// Decides when one process warms a block up, times it and samples the core. It reaches the
// machine only through a Stopwatch, so that tests can give it a simulated one.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "timing/run/noise_gate.h"

namespace cyclecast::timing {

enum class Length { shorter, longer };

struct Stopwatch {
  std::function<CoreState()> sample_core;
  /// Returns the ticks that a few microseconds' worth of runs take. Two calls with the same seed
  /// differ by exactly `extra_iterations`, if one is of each length.
  std::function<double(Length, std::uint64_t seed)> time_runs;
  double extra_iterations;
};

/// A block must run for this many ticks without getting any faster before it is timed.
struct WarmUp {
  double from_cold;     ///< Applies at the start, and after waiting for a quiet core.
  double after_sample;  ///< This applies after each sample of the core, which is integer code.
};

/// Scalar and 128-bit code only has to fill the caches and the predictors.
inline constexpr WarmUp narrow_warm_up{20'000, 0};
/// A core runs wider code slowly, at a rate that can look steady, until it has been busy with it
/// for a while. On Zen 3, twelve 256-bit FMAs reach their full rate only in bursts of about 180,000
/// cycles, or ten times the integer code between them. Intel's cores run at a quarter of their rate
/// for up to 20 microseconds while the voltage rises.
inline constexpr WarmUp wide_warm_up{300'000, 100'000};
/// On Zen 3 a short loop that is new to the core runs at about half its rate, and can look steady
/// there for most of a millisecond. Once it has sped up, a sample does not slow it down again.
inline constexpr double loop_warm_up_ticks = 3'000'000;

constexpr WarmUp warm_up_for(bool is_loop, bool has_wide_vectors) {
  WarmUp warm_up = has_wide_vectors ? wide_warm_up : narrow_warm_up;
  if (is_loop) warm_up.from_cold = loop_warm_up_ticks;
  return warm_up;
}

/// Fills `cycles` with one figure for each round, and says whether the core was quiet in all of
/// them. If it was not, each figure is the best estimate that the noisy rounds allow.
bool time_rounds(const Stopwatch& watch, WarmUp warm_up, NoiseGate& gate, std::span<double> cycles);

}  // namespace cyclecast::timing
