#pragma once

#include <chrono>

#include "calibration/blocks/examples.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

struct FitOptions {
  int sweeps = 6;  ///< Upper limit. The fit stops earlier once a sweep gains little.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  /// Groups of equivalent blocks. The fit matches both their cycles and the ratios between them.
  std::vector<Examples> versions;
};

/// Returns `start` with its unmeasured parameters fitted so that the simulator matches the
/// examples, which must all be predictable. Instruction costs stay fixed, since a block's timing
/// cannot say which instruction is wrong. The result is repeatable unless the deadline cuts it
/// short.
cost::CpuModel fit(const cost::CpuModel& start, const Examples& examples,
                   const FitOptions& options = {});

}  // namespace cyclecast::training
