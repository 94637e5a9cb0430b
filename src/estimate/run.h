// Where the cycles of a whole run went, for the functions whose calls were counted.
#pragma once

#include <span>

#include "estimate/events/advice.h"

namespace cyclecast::estimate {

using Functions = std::span<const FunctionEstimate* const>;

Totals totals_of(Functions functions);

struct HotLoop {
  LoopEstimate loop;
  double cycles;  ///< They leave out inner loops and callees.
  double iterations;
  Cycles parts;
  EventCounts counts;
};

/// Returns what the loop takes in all of its function's counted calls.
HotLoop hot_loop(const LoopEstimate& loop);

struct HotLine {
  const FunctionEstimate*
      function;  ///< Of all that have code from the line, this one spends most on it.
  flow::Place place;
  double cycles;
};

/// Both lists have the hottest first.
struct Run {
  Totals totals;               ///< These are of the whole run, whichever functions were chosen.
  std::vector<Advice> advice;  ///< Likewise.
  std::vector<HotLoop> loops;
  std::vector<HotLine> lines;
};

/// Ranks the loops and lines of the `chosen` functions, and keeps the first `most` of each.
Run summarize_run(Functions all, Functions chosen, std::size_t most);

}  // namespace cyclecast::estimate
