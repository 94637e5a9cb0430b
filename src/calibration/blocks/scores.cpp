#include "calibration/blocks/scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cyclecast::training {
namespace {

/// The number of equal pairs among sorted values.
template <class Value>
double tied_pairs(const std::vector<Value>& sorted) {
  double pairs = 0;
  for (std::size_t i = 1, equal_before = 0; i < sorted.size(); ++i)
    pairs += equal_before = sorted[i] == sorted[i - 1] ? equal_before + 1 : 0;
  return pairs;
}

/// Sorts by merging, and returns the number of pairs that were out of order.
double sort_counting_inversions(std::span<float> values) {
  if (values.size() < 2) return 0;
  const std::span left = values.first(values.size() / 2);
  const std::span right = values.subspan(left.size());
  double inversions = sort_counting_inversions(left) + sort_counting_inversions(right);
  auto smaller = right.begin();
  for (const float value : left) {
    while (smaller != right.end() && *smaller < value) ++smaller;
    inversions += smaller - right.begin();
  }
  std::inplace_merge(values.begin(), values.begin() + left.size(), values.end());
  return inversions;
}

}  // namespace

double kendall_tau(std::vector<std::pair<float, float>> pairs) {
  std::ranges::sort(pairs);
  std::vector<float> firsts;
  std::vector<float> seconds;
  for (const auto& [first, second] : pairs) {
    firsts.push_back(first);
    seconds.push_back(second);
  }
  const double discordant = sort_counting_inversions(seconds);
  const double all = pairs.size() * (pairs.size() - 1.0) / 2;
  const double untied_firsts = all - tied_pairs(firsts);
  const double untied_seconds = all - tied_pairs(seconds);
  if (untied_firsts == 0 || untied_seconds == 0) return 0;
  const double untied = untied_firsts + untied_seconds - all + tied_pairs(pairs);
  return (untied - 2 * discordant) / std::sqrt(untied_firsts * untied_seconds);
}

Scores score(const Examples& examples, std::span<const float> predicted) {
  std::vector<std::pair<float, float>> pairs;
  std::vector<double> errors;
  double squares = 0;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (std::isnan(predicted[i])) continue;
    const double difference = predicted[i] - examples[i].cycles;
    pairs.emplace_back(predicted[i], examples[i].cycles);
    errors.push_back(std::abs(difference) / examples[i].cycles);
    squares += difference * difference;
  }
  if (errors.empty()) return {};
  std::ranges::sort(errors);
  const std::size_t count = errors.size();
  return {count, std::reduce(errors.begin(), errors.end()) / count,
          std::midpoint(errors[(count - 1) / 2], errors[count / 2]), std::sqrt(squares / count),
          kendall_tau(std::move(pairs))};
}

}  // namespace cyclecast::training
