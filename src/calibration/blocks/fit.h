#pragma once

#include <chrono>

#include "cost/model/cpu_model.h"
#include "training/blocks/examples.h"

namespace cyclecast::training {

struct FitOptions {
  int sweeps = 6;  ///< At most: it stops when a sweep gains next to nothing.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
};

/// `start`, with its parameters and its contention fitted to the examples, all of which it must be
/// able to predict. No form's cost moves, since a block's timing cannot say which of its
/// instructions is at fault. Unless the deadline cuts it short, the result is repeatable.
cost::CpuModel fit(const cost::CpuModel& start, const Examples& examples,
                   const FitOptions& options = {});

}  // namespace cyclecast::training
