// Strongly connected components: the largest sets of blocks that can all reach each other.
#pragma once

#include <span>
#include <vector>

#include "program/flow/graph.h"

namespace cyclecast::flow {

/// A component is its blocks, in ascending order.
using Component = std::vector<BlockIndex>;

/// A component comes after all those that it leads to.
std::vector<Component> strong_components(const Graph& graph);

/// This does the same for the part of the graph that `blocks` span. They must be in ascending
/// order.
std::vector<Component> strong_components(const Graph& graph, std::span<const BlockIndex> blocks);

}  // namespace cyclecast::flow
