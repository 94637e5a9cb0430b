// A graph as a network reads it, and the part of it that the network's answer depends on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cyclecast::learn {

/// Each node has a token, and receives messages from other nodes over labelled edges.
struct Graph {
  static constexpr int label_count = 48;

  std::vector<std::string> token_names;
  std::vector<std::uint32_t> tokens;        ///< For each node, an index into the names.
  std::vector<std::uint32_t> starts = {0};  ///< Where each node's edges begin, then their end.
  std::vector<std::uint32_t> sources;       ///< For each edge.
  std::vector<std::uint8_t> labels;         ///< For each edge.
};

/// A node of one of several graphs.
struct NodeOf {
  std::uint32_t graph, node;
};

struct Neighbourhood {
  /// The seeds come first, then the nodes in order of distance. The farthest have no edges, and
  /// the tokens are not copied.
  Graph graph;
  std::vector<NodeOf> originals;
  std::vector<std::uint32_t> within;  ///< How many nodes are at most 0, 1, 2… edges from a seed.
};

/// The nodes within `hops` incoming edges of the seeds, which must be distinct.
Neighbourhood neighbourhood(std::span<const Graph* const> graphs, std::span<const NodeOf> seeds,
                            int hops);

}  // namespace cyclecast::learn
