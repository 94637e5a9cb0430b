// The functions and regions whose cost with callees is compared, in a recording's tree of calls.
#pragma once

#include <functional>

#include "estimate/estimate.h"

namespace cyclecast::estimate {

/// The contexts of one name that are not inside another chosen context. A function's overloads and
/// the compiler's clones of it share a name.
struct Unit {
  std::vector<ContextIndex> contexts;
  double calls = 0;
  double cycles = 0;  ///< With callees and the kernel.
  double clock_reads = 0;
  double merged_calls = 0;  ///< These lack their callees.
};

using Units = std::map<std::string, Unit>;

Units find_units(const CallTree& tree, const std::function<bool(const Context&)>& is_chosen);

/// Whether Google Benchmark has chosen different numbers of iterations for the two runs.
bool has_adaptive_harness(const Estimate& before, const Estimate& after);

/// The outermost functions and regions that a loop calls many times, as a benchmark does its
/// subject. With `inside`, they are only those that it calls.
Units repeated_units(const CallTree& tree, const Units* inside = nullptr);

/// Returns a clause if two runs look like those of a program that stops after a set time: it reads
/// the clock, and does something less often that has become more expensive.
std::optional<std::string> sign_of_set_time(const CallTree& before, const CallTree& after);

}  // namespace cyclecast::estimate
