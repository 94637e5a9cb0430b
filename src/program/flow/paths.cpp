// A depth-first search from the header finishes each block after those that it leads to, except
// along edges that close a cycle. In that order, the best path from each block back to the header
// follows from those of its successors.
//
//   H → A → C → H     The order is C, A, B, H. C can only go on to H, and A and B only to C.
//   H → B → C         H then takes whichever of its two edges scores better.
#include "program/flow/paths.h"

#include <map>
#include <optional>
#include <set>

namespace cyclecast::flow {
namespace {

/// The header comes last.
std::vector<BlockIndex> postorder_of(const Graph& graph, const Loop& loop) {
  std::vector<BlockIndex> finished;
  std::set<BlockIndex> visited{loop.header};
  std::vector<std::pair<BlockIndex, std::size_t>> open{{loop.header, 0}};
  while (!open.empty()) {
    auto& [block, edge] = open.back();
    if (edge == graph.edges(block).size()) {
      finished.push_back(block);
      open.pop_back();
    } else if (const BlockIndex next = graph.edges(block)[edge++].target;
               loop.contains(next) && visited.insert(next).second) {
      open.emplace_back(next, 0);
    }
  }
  return finished;
}

}  // namespace

Path best_path(const Graph& graph, const Loop& loop, const PathScore& score) {
  struct Choice {
    BlockIndex next;
    double score;
  };
  std::map<BlockIndex, Choice> choices;
  for (const BlockIndex block : postorder_of(graph, loop)) {
    std::optional<Choice> best;
    for (const Edge& edge : graph.edges(block)) {
      const auto onward = choices.find(edge.target);
      if (edge.target != loop.header && onward == choices.end()) continue;
      const double total = score(edge, edge.target == loop.header ? 0 : onward->second.score);
      if (!best || total > best->score) best = {edge.target, total};
    }
    if (best) choices.emplace(block, *best);
  }
  if (!choices.contains(loop.header)) return {};
  Path path{loop.header};
  while (choices.at(path.back()).next != loop.header) path.push_back(choices.at(path.back()).next);
  std::ranges::rotate(path, std::ranges::min_element(path));
  return path;
}

Path hot_path(const Graph& graph, const Loop& loop) {
  if (loop.blocks.size() == 1) return {loop.header};
  return best_path(graph, loop, [](const Edge& edge, double /*onward*/) { return edge.count; });
}

}  // namespace cyclecast::flow
