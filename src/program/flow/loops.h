// The loops of a control-flow graph and how they nest, including those with several entries.
#pragma once

#include <algorithm>
#include <vector>

#include "program/flow/graph.h"

namespace cyclecast::flow {

struct Loop {
  BlockIndex header = 0;           ///< An iteration is taken to start at this block.
  std::vector<BlockIndex> blocks;  ///< They ascend, and include those of the loops inside it.
  unsigned depth = 1;              ///< It is 1 if no other loop holds this one.
  bool is_innermost = true;        ///< No loop was found inside this one.

  bool contains(BlockIndex block) const { return std::ranges::binary_search(blocks, block); }
};

/// Each loop is followed directly by those inside it. Its header is the block at which it is
/// entered most often or, without counts, the first at which it can be. Loops at the depth
/// `deepest` are not searched for further ones, which keeps the time linear.
std::vector<Loop> find_loops(const Graph& graph, unsigned deepest = 256);

/// How often the edges from outside the loop lead to that block of it.
double count_entering(const Graph& graph, const Loop& loop, BlockIndex block);

/// Returns those loops, followed by the innermost ones that they hide by taking a block of theirs
/// for a header. The blocks must be numbered in the order of their addresses.
std::vector<Loop> find_every_loop(const Graph& graph);

}  // namespace cyclecast::flow
