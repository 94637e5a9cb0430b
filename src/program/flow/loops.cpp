// A loop is a strongly connected component that has a cycle. One of its entries is chosen as its
// header. When the header is taken away, the components that remain are the loops inside it.
// Nothing here needs a loop to have a single entry, as an algorithm based on dominators would.
#include "flow/loops.h"

#include <numeric>

#include "flow/components.h"

namespace cyclecast::flow {
namespace {

bool has_cycle(const Graph& graph, const Component& component) {
  return component.size() > 1 ||
         std::ranges::count(graph.successors(component[0]), component[0]) > 0;
}

/// Returns the blocks from the first target of a backward edge to the last source of one. Every
/// cycle lies among them, and most functions have none.
std::vector<BlockIndex> blocks_that_may_repeat(const Graph& graph) {
  BlockIndex begin = graph.size(), end = 0;
  for (BlockIndex from = 0; from < graph.size(); ++from) {
    for (const BlockIndex to : graph.successors(from)) {
      if (to > from) continue;
      begin = std::min(begin, to);
      end = from + 1;
    }
  }
  std::vector<BlockIndex> blocks;
  for (BlockIndex block = begin; block < end; ++block) blocks.push_back(block);
  return blocks;
}

BlockIndex header_of(const Loop& loop, const Graph& graph, const LoopSearch& search) {
  return std::ranges::max(loop.blocks, {}, [&](BlockIndex block) -> double {
    if (search.entries_at) return search.entries_at(block, loop);
    return block == 0 || !std::ranges::all_of(graph.predecessors(block),
                                              [&](BlockIndex from) { return loop.contains(from); });
  });
}

void add_loops_among(std::span<const BlockIndex> blocks, unsigned depth, const Graph& graph,
                     const LoopSearch& search, std::vector<Loop>& loops) {
  // Every cycle has an edge that does not lead forward, and most functions have none.
  const auto leads_back = [&](BlockIndex from) {
    return std::ranges::any_of(graph.successors(from), [&](BlockIndex to) { return to <= from; });
  };
  if (std::ranges::none_of(blocks, leads_back)) return;
  std::vector<Component> components = strong_components(graph, blocks);
  std::erase_if(components, [&](const Component& one) { return !has_cycle(graph, one); });
  std::ranges::sort(components, {}, [&](const Component& one) {
    return search.rank ? search.rank(one.front()) : one.front();
  });
  for (Component& component : components) {
    const std::size_t index = loops.size();
    Loop& loop = loops.emplace_back(Loop{.blocks = component, .depth = depth});
    loop.header = header_of(loop, graph, search);
    std::erase(component, loop.header);
    if (depth < search.deepest) add_loops_among(component, depth + 1, graph, search, loops);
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
      for (const BlockIndex to : graph.successors(from))
        if (to <= from && from - to < longest) edges.emplace_back(to, from);
  }
  std::ranges::stable_sort(edges, {}, [](const auto& edge) { return edge.second - edge.first; });
  return edges;
}

}  // namespace

std::vector<Loop> find_loops(const Graph& graph, const LoopSearch& search) {
  std::vector<Loop> loops;
  add_loops_among(blocks_that_may_repeat(graph), 1, graph, search, loops);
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
