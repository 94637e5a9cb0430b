// Where the cycles of a whole run went, for the functions whose calls were counted.
#pragma once

#include <span>

#include "estimate/function.h"

namespace cyclecast::estimate {

using Functions = std::span<const FunctionEstimate* const>;

struct Totals {
  double cycles = 0;
  double instructions = 0;

  void add(const Totals& more, double share = 1) {
    cycles += share * more.cycles;
    instructions += share * more.instructions;
  }
};

/// Returns what all of the function's counted calls take, without callees. Null takes nothing.
Totals totals_of(const FunctionEstimate* function);
Totals totals_of(Functions functions);

struct HotLoop {
  LoopEstimate loop;
  double cycles;  ///< They leave out inner loops and callees.
  double iterations;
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
  Totals totals;  ///< These are of the whole run, whichever functions were chosen.
  std::vector<HotLoop> loops;
  std::vector<HotLine> lines;
};

/// Ranks the loops and lines of the `chosen` functions, and keeps the first `most` of each.
Run summarize_run(Functions all, Functions chosen, std::size_t most);

}  // namespace cyclecast::estimate
