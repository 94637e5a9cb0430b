#include "learn/classifiers/neighbours.h"

#include <algorithm>
#include <array>

namespace cyclecast::learn {
namespace {

class Search {
 public:
  Search(std::vector<std::uint8_t> row, std::size_t count)
      : row_(std::move(row)), nearest_(count, {UINT32_MAX, 0}) {}

  /// Exemplars at a time, few enough to stay in the first-level cache.
  static constexpr std::size_t stride = 64;

  void compare(const Samples& exemplars, std::size_t first) {
    const std::size_t count = std::min(stride, exemplars.size() - first);
    std::array<std::uint32_t, stride> distances;
    manhattan_distances(row_, {exemplars.row(first).data(), count * exemplars.width},
                        distances.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (distances[i] >= nearest_.front().first) continue;
      std::ranges::pop_heap(nearest_);
      nearest_.back() = {distances[i], first + i};
      std::ranges::push_heap(nearest_);
    }
  }

  float vote(const Samples& exemplars) const {
    double sum = 0, total = 0;
    for (const auto& [distance, index] : nearest_) {
      const double apart = 1 + distance / Exemplars::steps_per_deviation;
      const double weight = exemplars.weights[index] / (apart * apart);
      sum += weight * exemplars.targets[index];
      total += weight;
    }
    return total > 0 ? sum / total : 0.5;
  }

 private:
  std::vector<std::uint8_t> row_;
  /// Distances and indices, in a heap with the farthest on top.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> nearest_;
};

}  // namespace

std::vector<float> vote_of_neighbours(const Exemplars& exemplars, std::size_t count,
                                      const Samples& queries) {
  constexpr std::size_t batch = 128;
  std::vector<float> votes;
  while (votes.size() < queries.size()) {
    std::vector<Search> searches;
    for (std::size_t i = votes.size(); i < std::min(votes.size() + batch, queries.size()); ++i)
      searches.emplace_back(exemplars.scale(queries.row(i)),
                            std::min(count, exemplars.scaled.size()));
    for (std::size_t first = 0; first < exemplars.scaled.size(); first += Search::stride)
      for (Search& search : searches) search.compare(exemplars.scaled, first);
    for (const Search& search : searches) votes.push_back(search.vote(exemplars.scaled));
  }
  return votes;
}

}  // namespace cyclecast::learn
