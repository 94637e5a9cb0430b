#include "learn/classifiers/exemplars.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "support/error.h"

#ifdef __x86_64__
#define CYCLECAST_VECTOR_CLONES [[gnu::target_clones("avx2", "default")]]
#else
#define CYCLECAST_VECTOR_CLONES
#endif

namespace cyclecast::learn {
namespace {

std::size_t padded(std::size_t width) {
  constexpr std::size_t vector_bytes = 32;
  return (width + vector_bytes - 1) / vector_bytes * vector_bytes;
}

}  // namespace

Exemplars Exemplars::of(const Samples& samples) {
  std::vector<double> sums(samples.width), squares(samples.width);
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    sums[i % samples.width] += samples.values[i];
    squares[i % samples.width] += samples.values[i] * samples.values[i];
  }
  Exemplars exemplars{.scaled = {.width = padded(samples.width)}};
  for (std::size_t i = 0; i < samples.width; ++i) {
    // Without a floor, one rare flag would outweigh all the other features.
    constexpr double least_variance = 0.1;
    const double variance = squares[i] / samples.size() - std::pow(sums[i] / samples.size(), 2);
    exemplars.scales.push_back(steps_per_deviation / std::sqrt(std::max(variance, least_variance)));
  }
  for (std::size_t i = 0; i < samples.size(); ++i)
    exemplars.scaled.add(exemplars.scale(samples.row(i)), samples.targets[i], samples.weights[i]);
  return exemplars;
}

std::vector<std::uint8_t> Exemplars::scale(std::span<const std::uint8_t> row) const {
  std::vector<std::uint8_t> result(scaled.width);
  for (std::size_t i = 0; i < row.size(); ++i)
    result[i] = std::clamp(row[i] * scales[i] + 0.5F, 0.F, 255.F);
  return result;
}

CYCLECAST_VECTOR_CLONES
void manhattan_distances(std::span<const std::uint8_t> row, std::span<const std::uint8_t> rows,
                         std::uint32_t* distances) noexcept {
  for (; !rows.empty(); rows = rows.subspan(row.size())) {
    int sum = 0;
    for (std::size_t i = 0; i < row.size(); ++i) sum += std::abs(row[i] - rows[i]);
    *distances++ = sum;
  }
}

CYCLECAST_VECTOR_CLONES
void squared_distances(std::span<const std::uint8_t> row, std::span<const std::uint8_t> rows,
                       std::uint32_t* distances) noexcept {
  for (; !rows.empty(); rows = rows.subspan(row.size())) {
    int sum = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto difference = static_cast<std::int16_t>(row[i] - rows[i]);
      sum += difference * difference;
    }
    *distances++ = sum;
  }
}

std::string exemplar_bytes(const Exemplars& exemplars, const std::vector<float>& settings) {
  std::string bytes;
  for (const auto* numbers :
       {&settings, &exemplars.scales, &exemplars.scaled.targets, &exemplars.scaled.weights})
    bytes.append(reinterpret_cast<const char*>(numbers->data()), numbers->size() * sizeof(float));
  return bytes.append(exemplars.scaled.values.begin(), exemplars.scaled.values.end());
}

Exemplars parse_exemplars(std::string_view bytes, std::size_t width, std::span<float> settings) {
  const std::size_t head = (settings.size() + width) * sizeof(float);
  const std::size_t per_row = 2 * sizeof(float) + padded(width);
  if (width == 0 || bytes.size() <= head || (bytes.size() - head) % per_row != 0)
    fail("its size is wrong");
  const std::vector<float> zeros((bytes.size() - head) / per_row);
  Exemplars exemplars{.scales = std::vector<float>(width),
                      .scaled = {.width = padded(width), .targets = zeros, .weights = zeros}};
  for (const std::span<float> numbers : std::initializer_list<std::span<float>>{
           settings, exemplars.scales, exemplars.scaled.targets, exemplars.scaled.weights}) {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size_bytes()));
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
      fail("a number is not finite");
  }
  exemplars.scaled.values.assign(bytes.begin(), bytes.end());
  return exemplars;
}

}  // namespace cyclecast::learn
