#include "branch/tight_loops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "branch/block_counts.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

/// Optimizations can lose the mark of a hint, but its odds of 2,000 to 1 still give it away.
bool has_predicted_weights(const Instruction& instruction) {
  constexpr std::uint64_t odds_of_a_hint = 1000;
  const SmallVector<std::uint32_t> weights = weights_without_hints(instruction);
  return weights.size() > 2 ||
         (weights.size() == 2 && *max_element(weights) < odds_of_a_hint * *min_element(weights));
}

bool is_recursion(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() == instruction.getFunction();
}

/// Weights pay where code calls other functions, or dispatches as an interpreter does.
bool is_tight(const BasicBlock* block) {
  constexpr unsigned most_successors = 4;
  const auto calls_another = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    return call && !isa<IntrinsicInst>(call) && !call->doesNotReturn() && !is_recursion(*call);
  };
  return succ_size(block) <= most_successors && none_of(*block, calls_another);
}

bool is_mostly_tight_loops(Function& function) {
  if (any_of(instructions(function), is_recursion) &&
      all_of(make_pointer_range(function), is_tight))
    return true;
  const BlockCounts counts(function);
  SmallPtrSet<const Loop*, 8> tight_loops;
  for (const Loop* loop : counts.loops().getLoopsInPreorder())
    if (all_of(loop->blocks(), is_tight)) tight_loops.insert(loop);
  double inside = 0, outside = 0;
  for (const BasicBlock& block : function)
    (tight_loops.contains(counts.loops().getLoopFor(&block)) ? inside : outside) +=
        counts.per_call(block) * block.size();
  return inside >= outside;
}

}  // namespace

void leave_tight_loops_to_llvm(Module& module) {
  constexpr unsigned most_instructions = 400;
  for (Function& function : module) {
    if (function.getInstructionCount() > most_instructions ||
        none_of(instructions(function), has_predicted_weights) || !is_mostly_tight_loops(function))
      continue;
    for (Instruction& instruction : instructions(function))
      if (has_predicted_weights(instruction))
        instruction.setMetadata(LLVMContext::MD_prof, nullptr);
  }
}

}  // namespace cyclecast::branch
