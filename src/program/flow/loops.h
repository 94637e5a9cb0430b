// The loops of a control-flow graph and how they nest, including those with several entries.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "flow/graph.h"

namespace cyclecast::flow {

struct Loop {
  BlockIndex header = 0;           ///< An iteration is taken to start at this block.
  std::vector<BlockIndex> blocks;  ///< They ascend, and include those of the loops inside it.
  unsigned depth = 1;              ///< It is 1 if no other loop holds this one.
  bool is_innermost = true;        ///< No loop was found inside this one.

  bool contains(BlockIndex block) const { return std::ranges::binary_search(blocks, block); }
};

/// This is what a caller may know beyond the graph's shape.
struct LoopSearch {
  /// Loops at this depth are not searched for further ones, which keeps the time linear.
  unsigned deepest = 256;
  /// This says how often `loop` is entered at `block`. The most entered block becomes the header.
  /// Without it, the header is the first block that can be entered from outside.
  std::function<double(BlockIndex block, const Loop& loop)> entries_at;
  /// Loops side by side are ordered by this number of their first blocks, or else by their indices.
  std::function<std::uint32_t(BlockIndex block)> rank;
};

/// Each loop is followed directly by those inside it.
std::vector<Loop> find_loops(const Graph& graph, const LoopSearch& search = {});

/// Returns those loops, followed by the innermost ones that they hide by taking a block of theirs
/// for a header. The blocks must be numbered in the order of their addresses.
std::vector<Loop> find_every_loop(const Graph& graph);

}  // namespace cyclecast::flow
