#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cyclecast::learn {

/// Rows of features that are bytes, each with the probability to be learned and a weight.
struct Samples {
  std::size_t width = 0;
  std::vector<std::uint8_t> values;  ///< Row after row.
  std::vector<float> targets;
  std::vector<float> weights;

  std::size_t size() const { return targets.size(); }
  std::span<const std::uint8_t> row(std::size_t index) const {
    return {values.data() + index * width, width};
  }
  void add(std::span<const std::uint8_t> features, float target, float weight) {
    values.insert(values.end(), features.begin(), features.end());
    targets.push_back(target);
    weights.push_back(weight);
  }
};

/// One row for each set of equal ones, with the sum of their weights and their mean target.
Samples merge_equal_rows(const Samples& samples);

}  // namespace cyclecast::learn
