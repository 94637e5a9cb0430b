#pragma once

#include "cost/bounds/cycle_mean.h"
#include "cost/bounds/memory.h"

namespace cyclecast::cost {

struct Chains {
  float latency;  ///< The critical path of one pass.
  float bound;    ///< Cycles per iteration of the slowest cycle of dependences, or 0.
};

Chains find_chains(const Renamed& renamed, const Memory& memory, const Parameters& core,
                   DelayGraph& graph) noexcept;

/// The slowest cycle. An lfence keeps iterations from overlapping, so with one it is the whole
/// path.
float dependence_bound(const Renamed& renamed, const Chains& chains,
                       const Parameters& core) noexcept;

/// Iterations overlap only as far as the window of micro-ops in flight reaches.
float window_bound(const Renamed& renamed, const Chains& chains, const Parameters& core) noexcept;

}  // namespace cyclecast::cost
