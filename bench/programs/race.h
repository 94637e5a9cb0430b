// On a shared machine a core's speed changes from second to second by far more than the gains to
// be measured. So the variants of a program run at once on one core, where the kernel gives them
// turns of a few milliseconds, and their CPU times are compared.
#pragma once

#include <array>

#include "programs/builds.h"

namespace cyclecast::bench {

/// Counts, profiles and models come from one of the corpus's inputs, and times from the other.
constexpr int profiled_input = 1, timed_input = 2;

struct RaceOptions {
  int rounds = 1;
  double seconds = 0.5;  ///< A short workload is repeated for about this long.
  bool alone = false;    ///< One variant after another, as a check on the method.
};

/// For each variant and layout, the mean logarithm of its CPU time.
using LogTimes = std::vector<std::array<double, layout_count>>;

/// `variants` are folders that build_layouts has made. Pins the calling thread to the `core`th of
/// those it may use. Throws Failure if a variant prints something else than the first.
LogTimes race(const corpus::Workshop& workshop, corpus::Workload workload,
              const std::vector<std::filesystem::path>& variants, unsigned core,
              const RaceOptions& options);

}  // namespace cyclecast::bench
