// What the events of a recording cost on one core.
#pragma once

#include <map>

#include "cost/model/parameters.h"
#include "estimate/loops.h"
#include "estimate/totals.h"

namespace cyclecast::estimate {

using BlockEvents = std::map<BlockIndex, Events>;

/// What one core loses to the misses of one loop. It is the same for all of the loop's blocks and
/// callers, so that their cycles add up to the loop's.
struct Exposure {
  /// The mean latencies, beyond a hit's, of the lines that the recorder found in its L2, its L3 and
  /// memory. A core with smaller caches finds some of them further away.
  std::array<double, 3> latencies{};
  double translation = 0;  ///< Scales the recorder's stalls for the TLB.
  /// Scales the stalls beyond L2. A larger window than the recorder's overlaps more.
  double overlap = 1;
  double chains = 0;  ///< The share of the chained misses' latency that comes on top of the stalls.
  /// The share of the time of streaming lines in that does not pass while the core works anyway.
  double streams = 1;
};

class Prices {
 public:
  explicit Prices(const cost::Parameters& core);

  /// `events` are those of a loop that executes so many instructions in so many cycles of the core.
  Exposure exposure(const Events& events, double instructions, double core_cycles) const;
  /// It is linear in the events.
  Cycles of(const Events& events, const Exposure& exposure) const;
  double misprediction() const { return misprediction_; }

 private:
  std::array<double, 3> mean_latencies(const Events& events) const;
  double translation_scale(const Events& events) const;
  double overlap_scale(const Events& events, double instructions) const;
  double streaming(const Events& events) const;

  // The latencies are on top of that of a hit.
  double l2_;
  double l3_;
  double memory_;
  double tlb_;
  double walk_;
  double l2_kilobytes_;
  double l3_kilobytes_;
  double window_;
  double misprediction_;
};

/// The cycles of system calls and page faults, which are the same for every core.
double kernel_cycles(const Events& events);

}  // namespace cyclecast::estimate
