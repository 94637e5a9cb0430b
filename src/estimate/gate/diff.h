// How each function's cycles have changed between two versions, and why.
#pragma once

#include <set>

#include "estimate/gate/matching.h"
#include "estimate/gate/scope.h"

namespace cyclecast::estimate {

struct Change : Counterparts {
  /// These are the two parts of the change in one call with callees, in percent of the old cycles.
  double cost = 0;
  double frequency = 0;
  /// With counts, these are what it takes inside the scope, without callees.
  Totals old_totals;
  Totals new_totals;
  /// These are the two parts of the change in those cycles, with the kernel's. They add up over the
  /// functions to the change of the run.
  double more_executions = 0;
  double costlier_executions = 0;
  /// These are the callees of unknown cost that only the new version has.
  std::set<std::string> new_unknown_callees;
  /// Whether work of unknown cost has come or gone, so that even the sign of the change is unknown.
  bool is_unknown = false;

  double total() const { return cost + frequency; }
  double run_cycles() const { return more_executions + costlier_executions; }
};

/// The largest change comes first: with counts in the run's cycles, and else in percent. The
/// estimates must have one model, and outlive the result.
std::vector<Change> compare(const Estimate& before, const Estimate& after, const Scope& scope);

}  // namespace cyclecast::estimate
