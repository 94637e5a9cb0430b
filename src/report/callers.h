// Who calls whom in a recorded run, and what the calls cost.
#pragma once

#include "estimate/estimate.h"
#include "report/table.h"

namespace cyclecast::report {

/// All the calls between two functions. The cycles are the callee's, with all that it calls.
struct Calls {
  const estimate::FunctionEstimate* other;
  double count = 0;
  double cycles = 0;
};

/// Both lists are empty without a recording's contexts, and have the costliest calls first.
struct Neighbours {
  std::vector<Calls> callers;
  std::vector<Calls> callees;
};

/// Has an entry for each of the estimate's functions.
std::vector<Neighbours> neighbours_in(const estimate::Estimate& estimate);

/// Lists the costliest of the calls, with their shares of all of them.
Table calls_table(const std::string& title, const std::vector<Calls>& calls);

}  // namespace cyclecast::report
