#pragma once

#include <map>
#include <span>
#include <string>

#include "training/calibration/workload.h"

namespace cyclecast::training {

/// Cycles by block.
using Timings = std::map<Bytes, float>;

/// Times as much of the workload as the deadline allows, a slice of each set in turn. What it has
/// is saved to `checkpoint` every few seconds, and what an earlier run left there is not timed
/// again. Readings from a noisy moment are dropped, unless there are hardly any others.
Timings time_workload(std::span<const BlockSet> sets, const std::string& checkpoint,
                      std::chrono::steady_clock::time_point deadline);

/// A `hex,cycles` file that says how and where it was timed.
std::string timings_text(const Timings& timings);

}  // namespace cyclecast::training
