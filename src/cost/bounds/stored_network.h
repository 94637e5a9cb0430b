// Models of versions 1 and 2 may hold a network that corrects the bounds (model/contention.h).
// Nothing makes one now. Its inputs must stay as they were when it was fitted.
#pragma once

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

/// The share of the largest bound that the CPU's network adds to it.
[[gnu::noinline]] float network_share(const Analysis& analysis, const CpuModel& cpu) noexcept;

}  // namespace cyclecast::cost
