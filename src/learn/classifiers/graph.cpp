#include "learn/classifiers/graph.h"

#include <unordered_map>

namespace cyclecast::learn {

Neighbourhood neighbourhood(std::span<const Graph* const> graphs, std::span<const NodeOf> seeds,
                            int hops) {
  Neighbourhood near;
  std::unordered_map<std::uint64_t, std::uint32_t> places;
  const auto place_of = [&](NodeOf original) {
    const auto [entry, is_new] = places.try_emplace(
        std::uint64_t{original.graph} << 32 | original.node, near.originals.size());
    if (is_new) near.originals.push_back(original);
    return entry->second;
  };
  for (const NodeOf seed : seeds) place_of(seed);
  near.within.push_back(near.originals.size());
  for (std::size_t next = 0; hops > 0; --hops) {
    for (; next < near.within.back(); ++next) {
      const auto [owner, node] = near.originals[next];
      const Graph& graph = *graphs[owner];
      for (std::uint32_t edge = graph.starts[node]; edge < graph.starts[node + 1]; ++edge) {
        near.graph.sources.push_back(place_of({owner, graph.sources[edge]}));
        near.graph.labels.push_back(graph.labels[edge]);
      }
      near.graph.starts.push_back(near.graph.sources.size());
    }
    near.within.push_back(near.originals.size());
  }
  return near;
}

}  // namespace cyclecast::learn
