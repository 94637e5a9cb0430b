// How often each block of a function runs per call, according to its branch weights.
#pragma once

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace cyclecast::branch {

/// The probability of each successor of a block.
using Shares = llvm::SmallVector<double, 2>;

/// Scales the shares so that they add up to 1. Returns false if they are all 0.
bool normalize(Shares& shares);

/// The instruction's branch weights. It is empty if there are none, or if they come from a hint
/// such as __builtin_expect.
llvm::SmallVector<std::uint32_t> weights_without_hints(const llvm::Instruction& instruction);

/// Only a share of exactly 0 becomes a weight of 0.
void write_shares(llvm::Instruction& instruction, const Shares& shares);

class BlockCounts {
 public:
  explicit BlockCounts(llvm::Function& function);

  Shares shares(const llvm::BasicBlock& block) const;
  /// Changes this analysis, but not the function. Call `update` afterwards.
  void set_shares(const llvm::BasicBlock& block, const Shares& shares);
  void update();

  /// It is exactly 0 if every path to the block has an edge with probability 0.
  double per_call(const llvm::BasicBlock& block) const { return per_call_.lookup(&block); }
  const llvm::LoopInfo& loops() const { return loops_; }

 private:
  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::BranchProbabilityInfo probabilities_;
  llvm::DenseMap<const llvm::BasicBlock*, double> per_call_;
};

}  // namespace cyclecast::branch
