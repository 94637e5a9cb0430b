// Which loop of the old version each loop of the new one is, wherever each was inlined.
#pragma once

#include "estimate/gate/matching.h"

namespace cyclecast::estimate {

/// Each is the widest version of one copy of a loop of the source.
struct MatchedLoop {
  LoopEstimate now;
  std::vector<LoopEstimate> old;  ///< These are the copies that it may be. A new loop has none.
  bool is_same_copy = false;      ///< There is just one, and it is in the same function.
};

/// Has an entry for each loop of the new functions.
std::vector<MatchedLoop> match_loops(std::span<const Counterparts> functions);

}  // namespace cyclecast::estimate
