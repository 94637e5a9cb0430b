// What the events of a recording cost on one core.
#pragma once

#include <map>

#include "cost/model/parameters.h"
#include "estimate/loops.h"
#include "estimate/totals.h"

namespace cyclecast::estimate {

using BlockEvents = std::map<BlockIndex, Events>;

/// How much of a block's misses this core fails to hide, which depends on the loop around it.
struct Exposure {
  /// Scales the recorder's stalls beyond L2. A larger window than the recorder's overlaps more.
  double stalls = 1;
  /// The share of the time of streaming lines in that does not pass while the core works anyway.
  double streams = 1;
};

class Prices {
 public:
  explicit Prices(const cost::Parameters& core);

  /// It is linear in the events, so the calling contexts of a block add up to the block.
  Cycles of(const Events& events, const Exposure& exposure = {}) const;
  double misprediction() const { return misprediction_; }

  /// `events` are those of a loop that executes so many instructions in so many cycles of the core.
  Exposure exposure(const Events& events, double instructions, double core_cycles) const;

 private:
  double streaming(const Events& events) const;
  double stalls(const Events& events, double overlap) const;

  // The latencies are on top of that of a hit.
  double l2_;
  double l3_;
  double memory_;
  double tlb_;
  double walk_;
  double window_;
  double misprediction_;
};

}  // namespace cyclecast::estimate
