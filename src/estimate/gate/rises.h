// The gate without counts: the rises in cost that the code itself shows.
#pragma once

#include "estimate/gate/diff.h"
#include "estimate/gate/selection.h"

namespace cyclecast::estimate {

/// A smaller rise of a call is lost in the jumps there and back.
constexpr double least_rise_of_call = 2;

/// A rise in cost that holds whatever the frequencies are.
struct Rise {
  const FunctionEstimate* function;
  const Loop* loop;  ///< It is null for a function without loops.
  const char* unit;  ///< An example is "per iteration".
  double old_cycles;
  double new_cycles;
  double percent;  ///< Its base is the old cost at the predicted probabilities, with callees.
};

/// An example is "the loop at a.c:3 in sum rose by 50.0%, from 2.00 to 3.00 cycles per iteration".
std::string rise_summary(const Rise& rise);

struct Findings {
  std::vector<Rise> rises;            ///< The largest comes first.
  std::vector<std::string> warnings;  ///< Each is a new loop, or a new call with no known cost.
};

/// A rise of fewer than `min_cycles` is left out.
Findings find_rises(const Estimate& before, const Estimate& after, std::span<const Change> changes,
                    const Selection& selection, std::optional<double> min_cycles);

}  // namespace cyclecast::estimate
