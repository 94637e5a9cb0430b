// One walk is a chain of dependent loads, so several trees are walked side by side, without a
// branch for the processor to mispredict.
#include "learn/trees/ensemble.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace cyclecast::trees {
namespace {

template <std::size_t Count>
float sum_of_trees(const Node* nodes, const std::uint32_t* roots, const std::uint8_t* features) {
  std::array<const Node*, Count> at;
  for (std::size_t i = 0; i < Count; ++i) at[i] = nodes + roots[i];
  for (std::uint32_t moving = 1; moving;) {
    moving = 0;
#pragma GCC unroll 8
    for (const Node*& node : at) {
      moving |= node->step;
      node += node->step + (features[node->feature] > node->threshold);
    }
  }
  float sum = 0;
  for (const Node* leaf : at) sum += leaf->value;
  return sum;
}

}  // namespace

bool is_sound(const Ensemble& ensemble, std::size_t feature_count) noexcept {
  constexpr float largest_value = 1e6;
  const std::size_t size = ensemble.nodes.size();
  for (std::size_t i = 0; i < size; ++i) {
    const Node& node = ensemble.nodes[i];
    const bool stays_inside = node.is_leaf() ? node.threshold == 255 : i + node.step + 1 < size;
    if (!stays_inside || node.feature >= feature_count || !(std::abs(node.value) < largest_value))
      return false;
  }
  return std::ranges::all_of(ensemble.roots, [size](std::uint32_t root) { return root < size; });
}

float predict(const Ensemble& ensemble, std::span<const std::uint8_t> features) noexcept {
  constexpr std::size_t lanes = 8;
  const std::vector<std::uint32_t>& roots = ensemble.roots;
  float sum = 0;
  std::size_t tree = 0;
  for (; tree + lanes <= roots.size(); tree += lanes)
    sum += sum_of_trees<lanes>(ensemble.nodes.data(), &roots[tree], features.data());
  for (; tree < roots.size(); ++tree)
    sum += sum_of_trees<1>(ensemble.nodes.data(), &roots[tree], features.data());
  return ensemble.logistic ? 1 / (1 + std::exp(-sum)) : sum;
}

}  // namespace cyclecast::trees
