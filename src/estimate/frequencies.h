// How often each part of a function runs in one call.
#pragma once

#include "estimate/trip_counts.h"

namespace cyclecast::estimate {

struct Frequencies {
  std::vector<double> blocks;
  std::vector<std::vector<double>> edges;  ///< They are in the order of the graph's.
};

/// Returns the function's own counts if they are a run's and agree with `trips`. Otherwise the
/// frequencies follow from the trips, and from the proportions among each block's edges.
Frequencies find_frequencies(const flow::Function& function, const LoopNest& nest,
                             std::span<const Trips> trips);

}  // namespace cyclecast::estimate
