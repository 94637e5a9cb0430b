// Splits a function's frequencies into the paths that carry them.
#pragma once

#include "estimate/frequencies.h"

namespace cyclecast::estimate {

struct Path {
  std::vector<BlockIndex> blocks;
  bool repeats;          ///< It is an iteration of a loop, and not a path through the function.
  double frequency = 1;  ///< In one call.
};

/// Every block is on at least one path, and their total length is linear in the function's size.
std::vector<Path> split_into_paths(const flow::Function& function, const Frequencies& frequencies);

}  // namespace cyclecast::estimate
