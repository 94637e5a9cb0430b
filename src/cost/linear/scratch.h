#pragma once

#include <array>
#include <limits>

#include "cost/model/cost_model.h"

namespace cyclecast::cost::linear {

/// A chain across iterations is what the second half of this many copies adds to the longest path.
inline constexpr int carried_copies = 8;
inline constexpr std::size_t max_support_vectors = 100'000;

struct PathNode {
  float length;  ///< Of the longest path that ends here.
  int previous;  ///< The node before it on that path, or -1.
};

/// The workspace of the linear models and the support vector model.
struct Scratch : Workspace {
  std::array<PathNode, carried_copies * max_block_instructions> nodes;
  std::array<float, std::numeric_limits<x86::FormId>::max()> counts;
  std::array<float, max_support_vectors> products;
};

}  // namespace cyclecast::cost::linear
