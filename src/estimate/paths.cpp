// With an edge from each return back to the entry, the flow is a sum of cycles. A walk along the
// heaviest edges runs into one; its flow is taken out, which empties an edge, and so on.
//
//   A ─90▶ B ─90▶ D      The first walk finds A B D, and takes out its 90.
//   A ─10▶ C ─10▶ D      The second can only find A C D, with the 10 that are left.
#include "estimate/paths.h"

#include <numeric>

namespace cyclecast::estimate {
namespace {

/// The walks may visit each block this often in the mean, which keeps the time linear. A small
/// function gets some more work besides, counted in instructions and edges.
constexpr std::int64_t most_visits = 16, least_work = 10'000;
/// Once paths carry this share of a block's runs, more would hardly change its cost.
constexpr double enough_covered = 0.98;

class PathFinder {
 public:
  PathFinder(const flow::Function& function, const Frequencies& frequencies)
      : function_(function),
        frequencies_(frequencies.blocks),
        left_(frequencies.edges),
        covered_(left_.size()),
        position_(left_.size(), unvisited) {
    for (BlockIndex block = 0; block < left_.size(); ++block) {
      if (left_[block].empty()) left_[block].push_back(frequencies_[block]);
      budget_ += most_visits * work_of(block);
    }
  }

  std::vector<Path> find() && {
    std::vector<BlockIndex> order(left_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](auto block) { return frequencies_[block]; });
    for (const BlockIndex block : order) {
      while (budget_ > 0 && covered_[block] < enough_covered * frequencies_[block])
        if (!take_path_from(block)) break;
      if (covered_[block] == 0) paths_.push_back({{block}, false});
    }
    return std::move(paths_);
  }

 private:
  static constexpr std::size_t unvisited = -1;

  std::int64_t work_of(BlockIndex block) const {
    return function_.blocks[block].instructions.size() + left_[block].size();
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
      const auto& successors = function_.graph.edges(block);
      block = successors.empty() ? 0 : successors[heaviest - left_[block].begin()].target;
    }
    const bool is_closed = edges.size() == walk.size();
    const std::size_t first = is_closed ? position_[block] : 0;
    for (const BlockIndex visited : walk) position_[visited] = unvisited;
    if (edges.empty()) return false;

    const std::span used = std::span(edges).subspan(first);
    Path path{{walk.begin() + first, walk.end()},
              false,
              *std::ranges::min(used, {}, [](const double* edge) { return *edge; })};
    for (double* edge : used) *edge -= path.frequency;
    for (const BlockIndex member : path.blocks) covered_[member] += path.frequency;
    path.repeats = is_closed && std::ranges::none_of(path.blocks, [&](BlockIndex member) {
                     return function_.graph.edges(member).empty();
                   });
    if (is_closed) std::ranges::rotate(path.blocks, std::ranges::min_element(path.blocks));
    paths_.push_back(std::move(path));
    return true;
  }

  const flow::Function& function_;
  const std::vector<double>& frequencies_;
  std::vector<std::vector<double>> left_;  ///< Of each edge's flow.
  std::vector<double> covered_;
  std::vector<std::size_t> position_;  ///< In the walk.
  std::int64_t budget_ = least_work;
  std::vector<Path> paths_;
};

}  // namespace

std::vector<Path> split_into_paths(const flow::Function& function, const Frequencies& frequencies) {
  return PathFinder(function, frequencies).find();
}

}  // namespace cyclecast::estimate
