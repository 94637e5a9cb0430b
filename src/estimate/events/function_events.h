// The events of one recorded function, by block and by loop.
#pragma once

#include <span>

#include "estimate/events/prices.h"

namespace cyclecast::estimate {

/// The events of all the function's calls.
struct FunctionEvents {
  BlockEvents blocks;
  Events sum;
  /// These two are by loop, without inner loops. The last entry is for the code outside any loop.
  std::vector<Events> loops;
  std::vector<Exposure> exposures;

  const Exposure& exposure_of(LoopIndex loop) const {
    return loop == no_loop ? exposures.back() : exposures[loop];
  }
};

/// `core` has the cycles of each block in one call. It is empty if the model cannot cost them.
FunctionEvents gather_events(BlockEvents blocks, const flow::Function& function,
                             const LoopNest& nest, std::span<const double> core,
                             const Prices& prices);

}  // namespace cyclecast::estimate
