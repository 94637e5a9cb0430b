// Draws random numbers that are the same on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace cyclecast::timing {

/// This is SplitMix64. Unlike the standard distributions, it gives the same numbers with every
/// compiler, and costs nothing to seed, so that each sequence can have a seed of its own.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  std::size_t below(std::size_t limit) { return bits() % limit; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(std::size(choices))];
  }

  template <class Range>
  void shuffle(Range& items) {
    for (std::size_t left = std::size(items); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace cyclecast::timing
