// What each resource alone would allow. The fast model combines these bounds, and the simulator
// starts from the same steps.
//
// Both assume a steady state in which loads hit L1, branches are predicted, no value is denormal,
// no other code has left the upper halves of the vector registers in use, and different pointers do
// not alias.
#pragma once

#include "cost/bounds/list.h"

namespace cyclecast::cost {

inline constexpr std::size_t bound_count = all_bounds.size();

/// Cycles per iteration under each limit alone.
struct Bounds {
  std::array<float, bound_count> cycles;

  float operator[](Bottleneck kind) const noexcept {
    return cycles[static_cast<std::size_t>(kind)];
  }
  bool operator==(const Bounds&) const = default;
};

struct Analysis {
  Renamed renamed;  ///< Its steps are in the storage.
  Memory memory;
  Chains chains;
  Bounds bounds;
  float largest_bound;
  Prediction prediction;  ///< The fast model's.
};

/// What an analysis needs beside itself.
struct AnalysisStorage : StepStorage {
  RecentStores stores;
  DelayGraph graph;
};

/// Fills a fresh `analysis`, or fails at the first instruction that the CPU lacks.
Error analyse(const Query& query, const CpuModel& cpu, AnalysisStorage& storage,
              Analysis& analysis) noexcept;

/// The same without the instructions that only some hosts have.
Error analyse_plainly(const Query& query, const CpuModel& cpu, AnalysisStorage& storage,
                      Analysis& analysis) noexcept;

/// The last stage of `analyse`: from the sums and the chains to the bounds and the prediction.
void conclude(const CpuModel& cpu, Analysis& analysis) noexcept;

}  // namespace cyclecast::cost
