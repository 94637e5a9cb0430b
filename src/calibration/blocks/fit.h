#pragma once

#include <chrono>

#include "calibration/blocks/examples.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

struct FitOptions {
  int sweeps = 6;  ///< At most: it stops when a sweep gains next to nothing.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  /// Groups of blocks that compute the same. They are fitted too, and so are their ratios.
  std::vector<Examples> versions;
};

/// `start`, with the parameters that are not measured fitted so that the simulator matches the
/// examples, all of which it must be able to predict. No form's cost moves, since a block's timing
/// cannot say which of its instructions is at fault. Unless the deadline cuts it short, the result
/// is repeatable.
cost::CpuModel fit(const cost::CpuModel& start, const Examples& examples,
                   const FitOptions& options = {});

}  // namespace cyclecast::training
