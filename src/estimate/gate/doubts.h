// Why two recordings may not show what a change does.
#pragma once

#include "estimate/gate/selection.h"

namespace cyclecast::estimate {

/// Each is a clause in lower case. There are none unless both estimates are of recordings.
std::vector<std::string> doubts_about(const Estimate& before, const Estimate& after,
                                      const Selection& selection);

}  // namespace cyclecast::estimate
