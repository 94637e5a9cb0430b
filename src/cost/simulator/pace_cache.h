// A large binary repeats the same few instructions with other targets and constants, which the
// simulator never looks at. This cache runs it once for each block that differs in what it does
// look at.
#pragma once

#include <unordered_map>

#include "cost/simulator/simulator.h"

namespace cyclecast::cost {

/// Use one cache for one CPU.
class PaceCache {
 public:
  /// What `simulate` gives with the CPU's own parameters.
  float find(const Analysis& analysis, const CpuModel& cpu, CoreWorkspace& workspace);

 private:
  std::unordered_map<std::size_t, float> paces_;  ///< By a hash of all that the simulator reads.
  std::vector<char> key_;
};

}  // namespace cyclecast::cost
