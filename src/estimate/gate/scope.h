// The part of two runs that a comparison is about.
#pragma once

#include "estimate/gate/selection.h"

namespace cyclecast::estimate {

struct Scope {
  /// For each function of that version, what it takes inside the scope, without callees.
  std::vector<Totals> before;
  std::vector<Totals> after;
  /// If it is not empty, the totals are those of one call of these functions or regions.
  std::set<std::string> per_call_of;
  std::vector<std::string> notes;   ///< Sentences on how the scope was chosen.
  std::vector<std::string> doubts;  ///< Clauses that say why it may not hold the same work in both.
  /// Whether a rise in its totals is a slowdown in spite of the doubts.
  bool shows_slowdowns = false;
};

/// The totals are zero for a version without counts.
Scope find_scope(const Estimate& before, const Estimate& after, const Selection& selection);

}  // namespace cyclecast::estimate
