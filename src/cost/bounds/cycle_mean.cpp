// Karp's theorem (1978): with W(k, v) the longest walk of k edges that ends at v, and n nodes, the
// largest cycle mean is the maximum over v of the minimum over k of (W(n, v) - W(k, v)) / (n - k).
#include "cost/bounds/cycle_mean.h"

#include <algorithm>

#include "cost/model/form_cost.h"
#include "cost/model/lanes.h"

namespace cyclecast::cost {

float DelayGraph::slowest_cycle(std::size_t count) noexcept {
  // Where edges between nodes all run one way, the only cycles are from a node to itself.
  float slowest = 0;
  bool forwards = false;
  bool backwards = false;
  for (std::size_t a = 0; a < count; ++a) {
    slowest = std::max(slowest, delay(a, a));
    for (std::size_t b = 0; b < a; ++b) {
      forwards |= delay(b, a) >= 0;
      backwards |= delay(a, b) >= 0;
    }
  }
  if (!forwards || !backwards) return slowest;

  // The walks run against the edges, which leaves the cycles as they are and makes each row a
  // vector.
  constexpr std::size_t width = sizeof(WideLanes) / sizeof(float);
  const auto vector_at = [](auto& row, std::size_t first) -> WideLanes& {
    return *reinterpret_cast<WideLanes*>(&row[first]);
  };
  for (std::size_t node = 0; node < count; ++node)
    vector_at(delays_[node], count) = WideLanes{} + never;
  std::fill_n(walks_[0].begin(), count + width, 0);
  for (std::size_t edges = 1; edges <= count; ++edges) {
    for (std::size_t first = 0; first < count; first += width) {
      EightLanes longest = EightLanes{} + never;
      for (std::size_t last = 0; last < count; ++last)
        longest = later(longest, vector_at(delays_[last], first) + walks_[edges - 1][last]);
      vector_at(walks_[edges], first) = longest;
    }
  }
  for (std::size_t first = 0; first < count; first += width) {
    const EightLanes whole = vector_at(walks_[count], first);
    EightLanes least = whole;
    for (std::size_t edges = 0; edges < count; ++edges) {
      const EightLanes mean =
          (whole - vector_at(walks_[edges], first)) / static_cast<float>(count - edges);
      least = mean < least ? mean : least;
    }
    for (std::size_t lane = 0; lane < width; ++lane) slowest = std::max(slowest, least[lane]);
  }
  return slowest;
}

}  // namespace cyclecast::cost
