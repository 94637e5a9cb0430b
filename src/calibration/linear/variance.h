// How much the cycles of each form vary between its one-instruction programs.
#pragma once

#include <optional>
#include <string>

#include "calibration/linear/split.h"

namespace cyclecast::training {

inline constexpr double default_variance_threshold = 0.7;

class FormVariances {
 public:
  explicit FormVariances(ExampleSpan examples);

  /// Whether no form has the two one-instruction programs needed for a variance.
  bool empty() const { return known_ == 0; }
  /// The sum over the block. A form that is not known counts the mean of those that are.
  double variance_of(x86::Block block) const;
  /// How many of the thresholds the form's standard deviation over its mean exceeds: 0 if unknown.
  int class_of(x86::FormId form, std::span<const double> thresholds) const;
  /// The highest class of its forms.
  int class_of(x86::Block block, std::span<const double> thresholds) const;

  /// The number of forms by standard deviation over mean, in tenths. Empty if none is known.
  std::vector<std::size_t> counts_by_spread() const;
  /// The same, and the number in each class, as lines of text.
  std::string histogram(std::span<const double> thresholds) const;

 private:
  struct Spread {
    double variance;
    double relative;
  };

  std::vector<std::optional<Spread>> spreads_;
  std::size_t known_ = 0;
  double mean_variance_ = 0;
};

}  // namespace cyclecast::training
