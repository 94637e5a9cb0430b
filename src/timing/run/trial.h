// A trial is a block that is ready to be timed: a shorter and a longer run that neither fault nor
// outgrow the L1 cache. The difference between them is free of the harness's own cost.
#pragma once

#include <optional>

#include "timing/run/address_space.h"
#include "timing/run/entry.h"
#include "timing/run/program.h"
#include "timing/settings.h"

namespace cyclecast::timing {

struct Run {
  Program program;
  std::size_t iterations = 0;
};

struct Trial {
  /// Resets the registers and the memory, and goes through the run once. A loop makes
  /// `extra_trips` more trips, which must be below `trip_jitter`.
  void execute(const Run& run, std::size_t extra_trips = 0);

  /// Returns a sentence such as "`div rcx` at byte 3 faults: …".
  std::string explain(const Fault& fault, const Run& run) const;

  Plan plan;
  Registers registers;
  std::vector<Word> restored;  ///< These would otherwise drift from one run to the next.
  Run shorter;
  Run longer;
  std::size_t trip_jitter = 1;  ///< A power of two.
};

struct StartingValues {
  std::uint64_t layout_seed = 0;             ///< This decides where in their pages pointers point.
  std::optional<std::uint64_t> random_seed;  ///< If given, values other than addresses are random.
  std::span<const Setting> settings;
};

/// Dry-runs the block and repairs it until it can be timed. Takes over the worker's data memory.
/// Throws Failure, with the reason, if it cannot be timed.
Trial rehearse(ByteView block, const StartingValues& values);

}  // namespace cyclecast::timing
