// Expected cycles per call: block frequencies times block costs. docs/estimate.md has the method.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include "estimate/build.h"
#include "estimate/trip_counts.h"

namespace cyclecast::estimate {

struct Estimate {
  Model model;
  std::vector<Function> functions;  ///< They point into the build, and are in its order.
};

/// The build's functions, decoded and with the compiler's frequencies, but not yet costed.
std::vector<Function> functions_of(const Build& build);

Estimate estimate(const Build& build, const Model& model, std::span<TripCount> trip_counts = {});

/// Each function once, however many files have the same copy of it, the costliest first.
std::vector<const Function*> distinct_functions(const Estimate& estimate);

/// Where the frequencies come from, as a phrase.
std::string frequency_source(const Estimate& estimate);

}  // namespace cyclecast::estimate
