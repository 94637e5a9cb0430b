// Chooses the real and generated blocks that a calibration is fitted to and checked on.
#pragma once

#include <string>
#include <vector>

#include "calibration/host/clock.h"

namespace cyclecast::training {

struct BlockSet {
  std::string name;           ///< Also the name of its file of timings.
  std::vector<Bytes> blocks;  ///< In random order.
};

/// Each block of this set is also timed in its timing::other_versions.
inline constexpr std::string_view long_blocks = "long-blocks";

/// Returns this share of each set, which depends only on the host's features and programs. No block
/// is in two sets. It stops reading programs at the deadline.
std::vector<BlockSet> make_workload(double share, Deadline deadline);

/// Times as much as the clock's deadline allows, and the same share of each set.
void time_workload(std::span<const BlockSet> sets, Clock& clock);

}  // namespace cyclecast::training
