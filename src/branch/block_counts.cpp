#include "branch/block_counts.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

#include <cmath>
#include <numeric>

namespace cyclecast::branch {
namespace {

using namespace llvm;

std::uint32_t weight_of(double share) {
  return std::max<long>(share > 0, std::lround(share * BranchProbability::getDenominator()));
}

}  // namespace

bool normalize(Shares& shares) {
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (sum == 0) return false;
  for (double& share : shares) share /= sum;
  return true;
}

SmallVector<std::uint32_t> weights_without_hints(const Instruction& instruction) {
  SmallVector<std::uint32_t> weights;
  if (!hasBranchWeightOrigin(instruction)) extractBranchWeights(instruction, weights);
  return weights;
}

void write_shares(Instruction& instruction, const Shares& shares) {
  instruction.setMetadata(LLVMContext::MD_prof,
                          MDBuilder(instruction.getContext())
                              .createBranchWeights(to_vector(map_range(shares, weight_of))));
}

BlockCounts::BlockCounts(Function& function)
    : function_(function),
      dominators_(function),
      loops_(dominators_),
      probabilities_(function, loops_, nullptr, &dominators_) {
  update();
}

Shares BlockCounts::shares(const BasicBlock& block) const {
  Shares shares;
  for (unsigned i = 0; i < succ_size(&block); ++i)
    shares.push_back(probabilities_.getEdgeProbability(&block, i).getNumerator());
  normalize(shares);
  return shares;
}

void BlockCounts::set_shares(const BasicBlock& block, const Shares& shares) {
  SmallVector<BranchProbability> edges;
  for (const double share : shares) edges.push_back(BranchProbability::getRaw(weight_of(share)));
  BranchProbability::normalizeProbabilities(edges.begin(), edges.end());
  probabilities_.setEdgeProbability(&block, edges);
}

void BlockCounts::update() {
  const BlockFrequencyInfo frequencies(function_, probabilities_, loops_);
  const double entry = frequencies.getEntryFreq().getFrequency();
  per_call_.clear();
  for (SmallVector<const BasicBlock*> pending = {&function_.front()}; !pending.empty();) {
    const BasicBlock* block = pending.pop_back_val();
    if (!per_call_.try_emplace(block, frequencies.getBlockFreq(block).getFrequency() / entry)
             .second)
      continue;
    for (const auto [index, next] : enumerate(successors(block)))
      if (!probabilities_.getEdgeProbability(block, index).isZero()) pending.push_back(next);
  }
}

}  // namespace cyclecast::branch
