#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace cyclecast::cost {

/// A dense graph whose edges are delays; `never` stands for no edge. It starts uninitialised.
class DelayGraph {
 public:
  static constexpr std::size_t max_nodes = 164;

  float& delay(std::size_t from, std::size_t to) noexcept { return delays_[to][from]; }

  /// The largest mean delay per edge of any cycle among the first `count` nodes, or 0.
  float slowest_cycle(std::size_t count) noexcept;

  /// The same for the first three nodes, which is nearly always all, without a branch.
  float slowest_cycle_of_three() const noexcept {
    const auto& d = delays_;
    const float of_one = std::max({d[0][0], d[1][1], d[2][2], 0.0F});
    const float of_two = std::max({d[0][1] + d[1][0], d[0][2] + d[2][0], d[1][2] + d[2][1]});
    const float of_three = std::max(d[0][1] + d[1][2] + d[2][0], d[0][2] + d[2][1] + d[1][0]);
    return std::max({of_one, of_two / 2, of_three * (1 / 3.0F)});
  }

 private:
  using Row = std::array<float, max_nodes + 8>;  ///< A vector may run past the last node.

  std::array<Row, max_nodes> delays_;
  std::array<Row, max_nodes + 1> walks_;
};

}  // namespace cyclecast::cost
