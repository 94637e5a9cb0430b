// The one feature extractor, for training and for the plugin alike.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "branch/safeguards.h"

namespace llvm {
class BranchInst;
class Module;
}  // namespace llvm

namespace cyclecast::branch {

/// The set `paper` is this many of the first features; the set `full` is all of them.
constexpr std::size_t paper_feature_count = 55;

const std::vector<std::string>& feature_names();

struct DescribedBranch {
  llvm::BranchInst& instruction;
  std::span<const std::uint8_t> features;  ///< Valid during the call that gets it.
  float llvm_probability;                  ///< Of the true edge, by LLVM's heuristics alone.
  bool leads_to_cold_call;                 ///< On one side only.
  Safeguards safeguards;
  /// As the paper has it: no edge exits or repeats a loop, and no side is a dead end.
  bool hard;
};

/// Calls `take` on each conditional branch in order. It may change metadata, and nothing else.
void describe_branches(llvm::Module& module, llvm::function_ref<void(const DescribedBranch&)> take);

}  // namespace cyclecast::branch
