// Paths through a control-flow graph.
#pragma once

#include <functional>
#include <vector>

#include "program/flow/loops.h"

namespace cyclecast::flow {

/// The blocks of one iteration, in the order in which they run. The lowest index is first.
using Path = std::vector<BlockIndex>;

/// Scores a path that starts with `edge`, from the score of the best path on from its target.
using PathScore = std::function<double(const Edge& edge, double onward)>;

/// Returns the path round the loop with the highest score that runs no block twice, or an empty one
/// if there is none. Of equal paths, it takes the one with the earlier edge.
Path best_path(const Graph& graph, const Loop& loop, const PathScore& score);

/// Returns the path that leaves each block by its most frequent edge. Without counts that is the
/// first, which falls through: compilers give that side to the likelier outcome.
Path hot_path(const Graph& graph, const Loop& loop);

}  // namespace cyclecast::flow
