#pragma once

#include "branch/counts.h"

namespace cyclecast::branches {

using BlockRuns = llvm::DenseMap<const llvm::BasicBlock*, double>;

/// How often each block ran, from the counts of the sites and the rule that what enters a block
/// leaves it. A block is missing if they do not decide it, as in a function without a branch that
/// other modules can call.
BlockRuns block_runs(const llvm::Module& module, const branch::SiteCounts& counts);

}  // namespace cyclecast::branches
