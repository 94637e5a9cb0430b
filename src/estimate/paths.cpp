// With an edge from each return back to the entry, the flow is a sum of cycles. A walk along the
// heaviest edges runs into one; its flow is taken out, which empties an edge, and so on.
#include "estimate/paths.h"

#include <numeric>

namespace cyclecast::estimate {
namespace {

class PathFinder {
 public:
  explicit PathFinder(const Function& function)
      : function_(function),
        left_(function.flow.edges),
        covered_(left_.size()),
        position_(left_.size(), unvisited) {
    constexpr std::int64_t passes = 16;
    for (BlockIndex block = 0; block < left_.size(); ++block) {
      if (left_[block].empty()) left_[block].push_back(function.flow.blocks[block]);
      budget_ += passes * work_of(block);
    }
  }

  std::vector<Path> find() && {
    constexpr double enough = 0.98;
    const std::vector<double>& frequencies = function_.flow.blocks;
    std::vector<BlockIndex> order(left_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](auto block) { return frequencies[block]; });
    for (const BlockIndex block : order) {
      while (budget_ > 0 && covered_[block] < enough * frequencies[block])
        if (!take_path_from(block)) break;
      if (covered_[block] == 0) paths_.push_back({{block}, 1, false});
    }
    return std::move(paths_);
  }

 private:
  static constexpr std::size_t unvisited = -1;

  std::int64_t work_of(BlockIndex block) const {
    return function_.instructions[block].size() + left_[block].size();
  }

  bool take_path_from(BlockIndex block) {
    std::vector<BlockIndex> walk;
    std::vector<double*> edges;
    while (position_[block] == unvisited) {
      position_[block] = walk.size();
      walk.push_back(block);
      budget_ -= work_of(block);
      const auto heaviest = std::ranges::max_element(left_[block]);
      if (*heaviest <= 0) break;  // Rounding has left more flow going in than out.
      edges.push_back(&*heaviest);
      const auto& successors = function_.blocks()[block].successors;
      block = successors.empty() ? 0 : successors[heaviest - left_[block].begin()].block;
    }
    const bool is_closed = edges.size() == walk.size();
    const std::size_t first = is_closed ? position_[block] : 0;
    for (const BlockIndex visited : walk) position_[visited] = unvisited;
    if (edges.empty()) return false;

    const std::span used = std::span(edges).subspan(first);
    Path path{{walk.begin() + first, walk.end()},
              *std::ranges::min(used, {}, [](const double* edge) { return *edge; })};
    for (double* edge : used) *edge -= path.frequency;
    for (const BlockIndex member : path.blocks) covered_[member] += path.frequency;
    path.repeats = is_closed && std::ranges::none_of(path.blocks, [&](BlockIndex member) {
                     return function_.blocks()[member].successors.empty();
                   });
    if (is_closed) std::ranges::rotate(path.blocks, std::ranges::min_element(path.blocks));
    paths_.push_back(std::move(path));
    return true;
  }

  const Function& function_;
  std::vector<std::vector<double>> left_;  ///< Of each edge's flow.
  std::vector<double> covered_;
  std::vector<std::size_t> position_;  ///< In the walk.
  std::int64_t budget_ = 10'000;
  std::vector<Path> paths_;
};

}  // namespace

std::vector<Path> likely_paths(const Function& function) { return PathFinder(function).find(); }

}  // namespace cyclecast::estimate
