// Dry-runs a block, times it in the rounds of rounds.h, and takes the middle of their results.
#include "timing/run/reading.h"

#include <algorithm>
#include <numeric>

#include "support/error.h"
#include "timing/random.h"
#include "timing/run/rounds.h"

namespace cyclecast::timing {
namespace {

/// A run is repeated for about this long, because some CPUs advance their counter in 10 ns steps.
constexpr std::uint64_t ticks_per_timing = 12'000;
/// No core runs this many instructions in a cycle, so a reading that says so is noise.
constexpr double most_per_cycle = 16;

/// The mean of the middle half is as robust as a median, and finer than the counter's steps.
double middle_mean(std::span<double> values) {
  std::ranges::sort(values);
  const std::size_t dropped = (values.size() + 1) / 4;
  values = values.subspan(dropped, values.size() - 2 * dropped);
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

/// A loop's exit might be predicted in the shorter run and not in the longer. With trip counts that
/// vary at random, it is missed in both. Equal seeds give equal totals.
std::uint64_t time_run(Trial& trial, const Run& run, std::size_t repeats, std::uint64_t seed) {
  Random random(seed);
  trial.execute(run);
  return ticks_of([&] {
    for (std::size_t repeat = 0; repeat < repeats; ++repeat)
      trial.execute(run, random.bits() & (trial.trip_jitter - 1));
  });
}

bool time_trial(Trial& trial, NoiseGate& gate, std::span<double> cycles) {
  time_run(trial, trial.shorter, 1, 0);
  const std::uint64_t once =
      std::min(time_run(trial, trial.longer, 1, 0), time_run(trial, trial.longer, 1, 0));
  const std::size_t repeats = ticks_per_timing / (once + 1) + 1;
  const std::uint64_t first_seed = ticks_now();
  const auto time_runs = [&](Length length, std::uint64_t seed) {
    const Run& run = length == Length::longer ? trial.longer : trial.shorter;
    return time_run(trial, run, repeats, first_seed + seed);
  };
  // A fault abandons this function, so the stopwatch holds a reference and owns no memory.
  const Stopwatch watch{sample_core, std::cref(time_runs),
                        1.0 * repeats * (trial.longer.iterations - trial.shorter.iterations)};
  const WarmUp warm_up = warm_up_for(trial.plan.counter.has_value(), trial.plan.has_wide_vectors());
  return time_rounds(watch, warm_up, gate, cycles);
}

}  // namespace

Reading take_reading(ByteView block, const StartingValues& values, int rounds, NoiseGate& gate) {
  Reading reading;
  try {
    Trial trial = rehearse(block, values);
    std::vector<double> cycles(rounds);
    bool calm = false;
    if (const auto fault = catch_fault([&] { calm = time_trial(trial, gate, cycles); }))
      fail("{}", trial.explain(*fault, trial.longer));
    reading.cycles = middle_mean(cycles);
    reading.width = calm ? gate.width() : 0;
    reading.loads_per_cycle = gate.loads_per_cycle();
    reading.changes = trial.plan.changes;
    reading.drowned = reading.cycles * most_per_cycle <= trial.plan.steps.size();
    if (reading.drowned) fail("its time varies too much to be measured");
  } catch (const Failure& failure) {
    reading.set_error(failure.what());
  }
  return reading;
}

}  // namespace cyclecast::timing
