// What one call of a function costs, without its callees.
#pragma once

#include "estimate/path_cost.h"
#include "estimate/totals.h"

namespace cyclecast::estimate {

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
  /// The core's cycles for one execution of each block, without string elements.
  std::vector<double> executions;
  bool has_placeholder = false;  ///< The model has only a guess for one of the instructions.
};

/// What the core takes if every load hits L1 and every branch is predicted.
struct CoreCycles {
  std::vector<double> executions;  ///< As in OwnCycles.
  std::vector<double> blocks;      ///< In one call.
  bool has_placeholder = false;
};

/// The error says which instruction is invalid, or missing on the CPU.
Result<CoreCycles, std::string> find_core_cycles(const flow::Function& function,
                                                 const LoopNest& nest,
                                                 const Frequencies& frequencies, Layout layout,
                                                 PathCoster& coster);

/// `losses` are what each block takes in one call beyond the core's cycles.
OwnCycles sum_cycles(const flow::Function& function, const LoopNest& nest, const CoreCycles& core,
                     std::vector<Cycles> losses, Layout layout, PathCoster& coster);

/// The cycles for each element that the block's string instruction handles.
double string_element_cycles(const flow::Block& block);

}  // namespace cyclecast::estimate
