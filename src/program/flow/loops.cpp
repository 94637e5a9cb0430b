// A loop is a strongly connected component that has a cycle. One of its entries is chosen as its
// header. When the header is taken away, the components that remain are the loops inside it.
// Nothing here needs a loop to have a single entry, as an algorithm based on dominators would.
//
//   0 → 1 → 2 ⇄ 3 → 4 → 5     The component {1, 2, 3, 4} is entered at 1. Without that block,
//       ↑___________|         {2, 3} still has a cycle, and so is the inner loop.
#include "program/flow/loops.h"

#include <numeric>

#include "program/flow/components.h"

namespace cyclecast::flow {
namespace {

bool has_cycle(const Graph& graph, const Component& component) {
  return component.size() > 1 ||
         std::ranges::count(graph.edges(component[0]), component[0], &Edge::target) > 0;
}

/// Returns the blocks from the first target of a backward edge to the last source of one. Every
/// cycle lies among them, and most functions have none.
std::vector<BlockIndex> blocks_that_may_repeat(const Graph& graph) {
  BlockIndex begin = graph.size(), end = 0;
  for (BlockIndex from = 0; from < graph.size(); ++from) {
    for (const auto& [to, count] : graph.edges(from)) {
      if (to > from) continue;
      begin = std::min(begin, to);
      end = from + 1;
    }
  }
  std::vector<BlockIndex> blocks;
  for (BlockIndex block = begin; block < end; ++block) blocks.push_back(block);
  return blocks;
}

BlockIndex header_of(const Loop& loop, const Graph& graph) {
  const auto is_outside = [&](const EdgeIndex& edge) { return !loop.contains(edge.source); };
  return std::ranges::max(loop.blocks, {}, [&](BlockIndex block) {
    return std::tuple(block == 0, count_entering(graph, loop, block),
                      std::ranges::any_of(graph.incoming(block), is_outside));
  });
}

void add_loops_among(std::span<const BlockIndex> blocks, unsigned depth, const Graph& graph,
                     unsigned deepest, std::vector<Loop>& loops) {
  // Every cycle has an edge that does not lead forward, and most functions have none.
  const auto leads_back = [&](BlockIndex from) {
    return std::ranges::any_of(graph.edges(from),
                               [&](const Edge& edge) { return edge.target <= from; });
  };
  if (std::ranges::none_of(blocks, leads_back)) return;
  std::vector<Component> components = strong_components(graph, blocks);
  std::erase_if(components, [&](const Component& one) { return !has_cycle(graph, one); });
  std::ranges::sort(components);
  for (Component& component : components) {
    const std::size_t index = loops.size();
    Loop& loop = loops.emplace_back(Loop{.blocks = component, .depth = depth});
    loop.header = header_of(loop, graph);
    std::erase(component, loop.header);
    if (depth < deepest) add_loops_among(component, depth + 1, graph, deepest, loops);
    loops[index].is_innermost = index + 1 == loops.size();
  }
}

/// Returns the backward edges of blocks in loops that hold others, as their targets and sources.
/// The shortest come first.
std::vector<std::pair<BlockIndex, BlockIndex>> short_backward_edges(
    const Graph& graph, const std::vector<Loop>& loops) {
  constexpr BlockIndex longest = 64;  // This keeps the time linear.
  std::vector<std::pair<BlockIndex, BlockIndex>> edges;
  for (const Loop& loop : loops) {
    if (loop.depth > 1 || loop.is_innermost) continue;
    for (const BlockIndex from : loop.blocks)
      for (const auto& [to, count] : graph.edges(from))
        if (to <= from && from - to < longest) edges.emplace_back(to, from);
  }
  std::ranges::stable_sort(edges, {}, [](const auto& edge) { return edge.second - edge.first; });
  return edges;
}

}  // namespace

double count_entering(const Graph& graph, const Loop& loop, BlockIndex block) {
  double count = 0;
  for (const EdgeIndex& edge : graph.incoming(block))
    if (!loop.contains(edge.source)) count += graph.count(edge);
  return count;
}

std::vector<Loop> find_loops(const Graph& graph, unsigned deepest) {
  std::vector<Loop> loops;
  add_loops_among(blocks_that_may_repeat(graph), 1, graph, deepest, loops);
  return loops;
}

// Such a loop is a cycle within the reach of a backward jump, where no other innermost loop lies.
std::vector<Loop> find_every_loop(const Graph& graph) {
  std::vector<Loop> loops = find_loops(graph);
  const auto edges = short_backward_edges(graph, loops);
  if (edges.empty()) return loops;
  std::vector<bool> taken(graph.size());
  for (const Loop& loop : loops)
    if (loop.is_innermost)
      for (const BlockIndex block : loop.blocks) taken[block] = true;
  for (const auto& [first, last] : edges) {
    std::vector<BlockIndex> reach(last - first + 1);
    std::iota(reach.begin(), reach.end(), first);
    if (std::ranges::any_of(reach, [&](BlockIndex block) { return taken[block]; })) continue;
    for (Component& component : strong_components(graph, reach)) {
      if (component.front() != first || component.back() != last) continue;
      for (const BlockIndex block : component) taken[block] = true;
      loops.push_back({.header = first, .blocks = std::move(component)});
    }
  }
  return loops;
}

}  // namespace cyclecast::flow
