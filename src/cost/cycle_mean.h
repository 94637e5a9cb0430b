#pragma once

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

 private:
  std::array<std::array<float, max_nodes>, max_nodes> delays_;
  std::array<std::array<float, max_nodes>, max_nodes + 1> walks_;
};

}  // namespace cyclecast::cost
