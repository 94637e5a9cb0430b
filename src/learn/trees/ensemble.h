// A sum of decision trees over features that are bytes, laid out flat for speed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cyclecast::trees {

/// A split goes `step` nodes on if its feature is at most `threshold`, and one further if not.
/// A leaf has a step of 0 and a threshold of 255, so a walk that has reached it stays there.
struct Node {
  float value = 0;
  std::uint32_t step = 0;
  std::uint16_t feature = 0;
  std::uint8_t threshold = 255;
  std::uint8_t unused = 0;

  bool is_leaf() const { return step == 0; }
};

struct Ensemble {
  std::vector<Node> nodes;
  std::vector<std::uint32_t> roots;
  bool logistic = false;  ///< The sum is the logarithm of odds, not yet a probability.
};

/// Whether every walk stays inside the nodes and the features and ends in a finite number.
bool is_sound(const Ensemble& ensemble, std::size_t feature_count) noexcept;

/// The ensemble must pass is_sound for this many features.
float predict(const Ensemble& ensemble, std::span<const std::uint8_t> features) noexcept;

}  // namespace cyclecast::trees
