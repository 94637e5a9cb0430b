// Sets the samples of a real run against the estimate of a recording of it.
#pragma once

#include "estimate/estimate.h"
#include "program/profile/recorded_samples.h"

namespace cyclecast::estimate {

/// The shares, from 0 to 1, that a function or a loop has of the time outside the kernel.
struct Shares {
  const FunctionEstimate* function = nullptr;
  std::optional<LoopIndex> loop;
  std::string unrecorded;  ///< Without a function, it names code that only the real run executed.
  double measured = 0;
  double predicted = 0;
  bool is_significant = false;  ///< The samples are too many for the difference to be chance.

  double difference() const { return measured - predicted; }
};

struct Measured {
  std::string name;
  /// These three leave out the kernel. A profile gives cycles, or seconds, or neither.
  double samples = 0;
  std::optional<double> cycles;
  std::optional<double> seconds;
  double agreement = 0;  ///< The share of the time that both give to the same functions.
  /// In both lists the largest difference comes first.
  std::vector<Shares> functions;
  std::vector<Shares> loops;
};

/// `samples` are the profile's, placed in the recording that was estimated.
Measured set_against(const Estimate& estimate, const profile::Profile& profile,
                     const profile::RecordedSamples& samples);

}  // namespace cyclecast::estimate
