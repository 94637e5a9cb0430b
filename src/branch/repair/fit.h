// With a profile, LLVM acts on absolute counts: it inlines hot calls, and optimizes cold code for
// size. Predicted probabilities alone give poor counts. They cannot say that a loop runs a million
// times, or that a path never runs. So they are adjusted to agree with what the profile still
// knows.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "branch/block_counts.h"
#include "branch/repair/matching.h"

namespace cyclecast::repair {

struct Evidence {
  double calls = 0;
  /// The count of the function's hottest block, if its old record gives one.
  std::optional<double> peak;
  /// A loop of unknown length is given a count in this range. The lower end is neither hot nor
  /// cold, so that a guess never gets a loop optimized for size.
  double least_loop_count = 0, most_loop_count = 0;
  CountOfBlock saved;                             ///< Counts from the project's own model.
  CountOfBlock limits;                            ///< A block runs no more often than this.
  llvm::DenseSet<const llvm::BasicBlock*> fixed;  ///< Their weights are measured, or are hints.
};

/// Extends the limits backwards: a block runs no more often than all its successors together.
CountOfBlock propagate_limits(const llvm::Function& function, const CountOfBlock& limits);

/// Changes the weights of the function's branches. `counts` must be those of its present weights.
void fit_weights(llvm::Function& function, branch::BlockCounts& counts, const Evidence& evidence);

}  // namespace cyclecast::repair
