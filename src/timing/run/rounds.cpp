// A round lies between two samples of the core, and counts only if both found it quiet. It first
// keeps the block running until its rate has settled, and then times the shorter and the longer
// run. Their order alternates, so that what is left of a drift does not bias the difference.
#include "timing/run/rounds.h"

#include <algorithm>
#include <cmath>

namespace cyclecast::timing {
namespace {

/// A timing must beat the best one by this share to show that the block is still speeding up.
constexpr double least_speed_up = 0.015;
/// A timing this many times longer than the best one was interrupted between the two samples.
constexpr double interrupted_factor = 3;
/// A long round may never fit between two interruptions, so the attempts are limited.
constexpr std::size_t attempts_per_round = 20;

/// Runs the block until it has not become faster for `steady_ticks`, and returns its best timing.
double settle(const Stopwatch& watch, double steady_ticks, std::uint64_t& seed) {
  double best = INFINITY;
  for (double steady_for = 0; steady_for < steady_ticks;) {
    const double ticks = watch.time_runs(Length::longer, ++seed);
    if (ticks < (1 - least_speed_up) * best) {
      best = ticks;
      steady_for = 0;
    }
    steady_for += ticks;
  }
  return best;
}

}  // namespace

bool time_rounds(const Stopwatch& watch, WarmUp warm_up, NoiseGate& gate,
                 std::span<double> cycles) {
  std::uint64_t seed = 0;
  const double settled = settle(watch, warm_up.from_cold, seed);
  bool calm = gate.stayed_calm(watch.sample_core());

  double least_shorter = INFINITY;
  double least_longer = INFINITY;
  std::size_t kept = 0;
  for (std::size_t attempt = 0; attempt < attempts_per_round * cycles.size(); ++attempt) {
    const bool waited = !calm && gate.wait_for_calm(watch.sample_core);
    if (!calm && !waited && attempt >= cycles.size()) break;
    settle(watch, waited ? warm_up.from_cold : warm_up.after_sample, seed);

    const bool longer_first = kept % 2 == 0;
    const double first = watch.time_runs(longer_first ? Length::longer : Length::shorter, ++seed);
    const double second = watch.time_runs(longer_first ? Length::shorter : Length::longer, seed);
    const double longer = longer_first ? first : second;
    const double shorter = longer_first ? second : first;
    calm = gate.stayed_calm(watch.sample_core());
    if (calm && std::max(shorter, longer) < interrupted_factor * settled)
      cycles[kept++] = (longer - shorter) / watch.extra_iterations / gate.ticks_per_cycle();
    if (kept == cycles.size()) return true;
    least_shorter = std::min(least_shorter, shorter);
    least_longer = std::min(least_longer, longer);
  }
  // Noise only adds time, so the least timings are the best that there are.
  std::ranges::fill(
      cycles, (least_longer - least_shorter) / watch.extra_iterations / gate.ticks_per_cycle());
  return false;
}

}  // namespace cyclecast::timing
