#include "timing/combine.h"

#include <algorithm>
#include <cmath>

namespace cyclecast::timing {
namespace {

/// Readings with no more spread than this need no further process.
constexpr double settled_spread = 0.01;

double median_cycles(std::span<const Reading*> readings) {
  std::ranges::sort(readings, {}, &Reading::cycles);
  return (readings[readings.size() / 2]->cycles + readings[(readings.size() - 1) / 2]->cycles) / 2;
}

}  // namespace

Measurement combine(std::span<const Reading> readings, const NoiseGate& gate,
                    const Options& options) {
  Measurement result;
  std::vector<const Reading*> calm;
  std::vector<const Reading*> all;
  Changes changes;
  for (const Reading& reading : readings) {
    if (reading.failed()) continue;
    all.push_back(&reading);
    if (gate.admits(reading.width)) calm.push_back(&reading);
    changes |= reading.changes;
  }
  if (all.empty()) {
    result.error = readings.empty() ? "no time was left for it" : readings.front().error.data();
    return result;
  }
  result.notes = describe(changes);

  // If there are more readings than were asked for, keep those from when the core was quietest.
  const std::span kept = calm.empty() ? all : calm;
  std::ranges::sort(kept, std::greater(), &Reading::loads_per_cycle);
  result.cycles = median_cycles(
      kept.first(std::clamp<std::size_t>(options.processes, kept.size() / 2, kept.size())));
  result.least = result.most = result.cycles;
  for (const Reading* reading : kept) {
    result.spread += std::abs(reading->cycles / result.cycles - 1) / kept.size();
    result.least = std::min(result.least, reading->cycles);
    result.most = std::max(result.most, reading->cycles);
  }
  result.calm = 2 * std::ssize(calm) > options.processes;
  result.clean = result.calm && result.spread <= largest_clean_spread;
  return result;
}

bool needs_another(std::span<const Reading> readings, const NoiseGate& gate,
                   const Options& options) {
  // One fault may be an accident of where the data lay, but two are the block's own.
  if (std::ranges::all_of(readings, &Reading::failed))
    return readings.size() < 2 || readings.back().drowned;
  if (std::ssize(readings) < options.processes) return true;
  if (options.patience.count() == 0) return false;
  const Measurement so_far = combine(readings, gate, options);
  return so_far.calm ? so_far.spread > settled_spread
                     : std::ssize(readings) < 2 * options.processes;
}

}  // namespace cyclecast::timing
