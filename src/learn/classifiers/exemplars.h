// Stored rows to compare new ones with: what nearest neighbours and an SVM both are.
#pragma once

#include <string>

#include "learn/classifiers/samples.h"

namespace cyclecast::learn {

/// Rows stay bytes after scaling, so that a vector instruction compares 32 features at once.
struct Exemplars {
  /// One standard deviation of a feature is this many steps after scaling.
  static constexpr float steps_per_deviation = 12;

  std::vector<float> scales;  ///< For each feature.
  Samples scaled;             ///< Its rows are padded with zeros to whole vectors.

  /// Takes its scales from these samples alone.
  static Exemplars of(const Samples& samples);

  std::vector<std::uint8_t> scale(std::span<const std::uint8_t> row) const;
};

/// The rows' length is that of a scaled row. Each writes one distance for each row of `rows`.
void manhattan_distances(std::span<const std::uint8_t> row, std::span<const std::uint8_t> rows,
                         std::uint32_t* distances) noexcept;
void squared_distances(std::span<const std::uint8_t> row, std::span<const std::uint8_t> rows,
                       std::uint32_t* distances) noexcept;

/// The exemplars and the learner's own few numbers, as bytes for a model file.
std::string exemplar_bytes(const Exemplars& exemplars, const std::vector<float>& settings);

/// Throws Failure unless there are exemplars with `width` features, and `settings` is filled.
Exemplars parse_exemplars(std::string_view bytes, std::size_t width, std::span<float> settings);

}  // namespace cyclecast::learn
