// Numbered blocks, and the edges along which control passes between them. It holds no code, so the
// same algorithms serve a function's blocks and a program's calls.
#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

namespace cyclecast::flow {

using BlockIndex = std::uint32_t;

struct Edge {
  BlockIndex target;
  double count = 0;  ///< How often it is taken, or 0 if that is not known.
};

/// Names an edge by its position among those that leave `source`.
struct EdgeIndex {
  BlockIndex source;
  std::uint32_t position;
};

/// Block 0 is the entry.
class Graph {
 public:
  Graph() = default;
  explicit Graph(std::size_t blocks) : edges_(blocks), incoming_(blocks) {}

  /// Two edges of a block may lead to the same target.
  void add_edge(BlockIndex from, BlockIndex to, double count = 0) {
    assert(from < size() && to < size());
    incoming_[to].push_back({from, static_cast<std::uint32_t>(edges_[from].size())});
    edges_[from].push_back({to, count});
  }

  std::size_t size() const { return edges_.size(); }
  /// The edges that leave the block, in the order in which they were added.
  const std::vector<Edge>& edges(BlockIndex block) const { return edges_[block]; }
  const std::vector<EdgeIndex>& incoming(BlockIndex block) const { return incoming_[block]; }
  double count(EdgeIndex edge) const { return edges_[edge.source][edge.position].count; }

 private:
  std::vector<std::vector<Edge>> edges_;
  std::vector<std::vector<EdgeIndex>> incoming_;
};

}  // namespace cyclecast::flow
