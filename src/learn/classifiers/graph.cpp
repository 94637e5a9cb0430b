#include "learn/classifiers/graph.h"

#include <unordered_map>

namespace cyclecast::learn {

Neighbourhood neighbourhood(const Graph& graph, std::span<const std::uint32_t> seeds, int hops) {
  Neighbourhood near;
  std::vector<std::uint32_t> originals;
  std::unordered_map<std::uint32_t, std::uint32_t> places;
  const auto place_of = [&](std::uint32_t node) {
    const auto [entry, is_new] = places.try_emplace(node, originals.size());
    if (is_new) {
      originals.push_back(node);
      near.graph.tokens.push_back(graph.tokens[node]);
    }
    return entry->second;
  };
  for (const std::uint32_t seed : seeds) place_of(seed);
  near.within.push_back(originals.size());
  for (std::size_t next = 0; hops > 0; --hops) {
    for (; next < near.within.back(); ++next) {
      const std::uint32_t node = originals[next];
      for (std::uint32_t edge = graph.starts[node]; edge < graph.starts[node + 1]; ++edge) {
        near.graph.sources.push_back(place_of(graph.sources[edge]));
        near.graph.labels.push_back(graph.labels[edge]);
      }
      near.graph.starts.push_back(near.graph.sources.size());
    }
    near.within.push_back(originals.size());
  }
  return near;
}

}  // namespace cyclecast::learn
