// Which functions a comparison is about.
#pragma once

#include "estimate/estimate.h"

namespace cyclecast::estimate {

/// Each pattern is the name of a function or a region, or has the shell's wildcards.
struct Selection {
  std::vector<std::string> symbols;  ///< If it is empty, all functions are chosen.
  std::vector<std::string> ignored;
  bool is_per_call = false;  ///< Compare one call of the chosen functions, and not all their calls.

  bool names(const std::string& name) const;
  bool ignores(const std::string& name) const;
  bool chooses(const std::string& name) const { return names(name) && !ignores(name); }
};

/// Returns how much of each function's time counts. The chosen functions count with all that they
/// call, so that inlining changes nothing. With counts, a callee's time is shared among its callers
/// by their calls.
std::vector<double> chosen_shares(const Estimate& estimate, const Selection& selection);

}  // namespace cyclecast::estimate
