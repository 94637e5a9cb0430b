// The blocks that calibration times. They depend only on the host's features and its programs.
#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "support/hex.h"

namespace cyclecast::training {

struct BlockSet {
  std::string_view name;  ///< Also the name of its file of timings.
  float weight;           ///< Of each of its blocks in fitting.
  /// The share of the time by which all of it should be timed. Every form needs its probes, so they
  /// come before the samples, of which any part is as good as another.
  float due;
  std::vector<Bytes> blocks;  ///< In random order. No block is in two sets.
};

/// At most `share` of the full workload, which takes some five minutes to time. It stops reading
/// programs at the deadline.
std::vector<BlockSet> make_workload(double share, std::chrono::steady_clock::time_point deadline);

}  // namespace cyclecast::training
