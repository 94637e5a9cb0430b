#include "learn/classifiers/samples.h"

#include <cmath>
#include <string_view>
#include <unordered_map>

namespace cyclecast::learn {

Samples merge_equal_rows(const Samples& samples) {
  Samples merged{.width = samples.width};
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::span<const std::uint8_t> row = samples.row(i);
    const auto [entry, is_new] =
        places.try_emplace({reinterpret_cast<const char*>(row.data()), row.size()}, merged.size());
    if (is_new) merged.add(row, 0, 0);
    float &target = merged.targets[entry->second], &weight = merged.weights[entry->second];
    weight += samples.weights[i];
    target = std::lerp(target, samples.targets[i], samples.weights[i] / weight);
  }
  return merged;
}

}  // namespace cyclecast::learn
