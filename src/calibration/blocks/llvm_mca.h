// Runs llvm-mca the way its users do, for comparison.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/hex.h"

namespace cyclecast::training {

struct McaRun {
  std::vector<float> cycles;  ///< Per iteration. NaN for a block that llvm-mca refused.
  double seconds = 0;         ///< llvm-mca's CPU time, without turning the bytes into text.
};

/// llvm-mca compares each instruction with every region of its input, so it is fastest per block
/// on inputs of about this many.
inline constexpr std::size_t mca_regions_per_process = 1000;

/// The name of the newest installed llvm-mca, such as "llvm-mca 22".
std::string llvm_mca_name();

/// Runs it with each block as a region: 100 iterations, and only the summary view.
/// Throws Failure if it or llvm-mc cannot be run.
McaRun run_llvm_mca(std::span<const Bytes> blocks, const std::string& cpu,
                    std::size_t regions_per_process = mca_regions_per_process);

}  // namespace cyclecast::training
