// A block's dependency graph, through registers and flags: a node for each instruction.
#pragma once

#include <array>
#include <span>
#include <string>

#include "cost/linear/scratch.h"
#include "support/hex.h"
#include "x86/instruction.h"

namespace cyclecast::cost::linear {

enum class Edges : std::uint8_t {
  true_only,  ///< From a write to a read.
  all,        ///< Also from a read or a write to the next write, which renaming removes.
};

/// The ends of the longest paths: through all copies, and through the first half of them.
struct PathEnds {
  int whole = -1;
  int half = -1;
};

/// Finds the longest paths through `copies` copies of the block, and fills a node for each of their
/// instructions. Each counts its form's entry of `weights`, which is positive, or 1 if that is
/// empty.
PathEnds longest_paths(x86::Block block, int copies, Edges edges, std::span<const float> weights,
                       std::span<PathNode> nodes) noexcept;

/// The number of instructions on the longest path of one pass.
int graph_height(x86::Block block, Edges edges);

/// The graph for Graphviz, with the edges that are not true dependences dashed. `code` is what
/// `block` was decoded from.
std::string graph_dot(std::string_view name, ByteView code, x86::Block block, Edges edges);

}  // namespace cyclecast::cost::linear
