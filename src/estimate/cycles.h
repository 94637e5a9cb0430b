// What one call of a function costs, without its callees.
#pragma once

#include "estimate/path_cost.h"

namespace cyclecast::estimate {

/// Cycles, split by what they are spent on.
struct Cycles {
  double core = 0;
  double mispredictions = 0;

  double total() const { return core + mispredictions; }
  void operator+=(const Cycles& more) {
    core += more.core;
    mispredictions += more.mispredictions;
  }
};

struct LoopCycles {
  Cycles own;  ///< These leave out the loops inside it.
  double with_inner = 0;
  Path hot_path;
  Bottleneck own_bottleneck = Bottleneck::unknown;  ///< It is that of the hot path.
  /// It is that of the costliest among this loop and those inside it.
  Bottleneck bottleneck = Bottleneck::unknown;
};

struct OwnCycles {
  Cycles sum;
  std::vector<Cycles> blocks;
  std::vector<LoopCycles> loops;
  bool has_placeholder = false;  ///< The model has only a guess for one of the instructions.
};

/// The error says which instruction is invalid, or missing on the CPU.
Result<OwnCycles, std::string> find_own_cycles(const flow::Function& function, const LoopNest& nest,
                                               const Frequencies& frequencies,
                                               std::span<const double> mispredictions,
                                               Layout layout, PathCoster& coster);

}  // namespace cyclecast::estimate
