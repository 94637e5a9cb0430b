// Splits a function's flow into the paths that carry it.
#pragma once

#include "estimate/function.h"

namespace cyclecast::estimate {

struct Path {
  std::vector<BlockIndex> blocks;
  double frequency;  ///< In one call.
  bool repeats;      ///< It is an iteration of a loop, and not a way through the function.
};

/// The hottest blocks' paths come first. Every block is on at least one, and the total length is
/// linear in the function's size.
std::vector<Path> likely_paths(const Function& function);

}  // namespace cyclecast::estimate
