// llvm-mca's figures: labels for a CPU that one does not own, and the rival in evaluations.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/hex.h"

namespace cyclecast::timing {

struct McaEstimate {
  double cycles = 0;  ///< Per iteration, over llvm-mca's default of 100.
  std::string error;  ///< Why there is no figure. Empty if there is one.
};

/// One result for each block. Runs LLVM 22's llvm-mc and llvm-mca, on many blocks at a time.
/// Throws Failure if they are missing or do not know the CPU.
std::vector<McaEstimate> llvm_mca_cycles(std::span<const Bytes> blocks, const std::string& cpu);

}  // namespace cyclecast::timing
