#include "branch/tight_loops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "branch/block_counts.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

/// Optimizations can lose the mark of a hint, but its odds still give it away: 2,000 to 1, or half
/// that for two merged hints. Far higher odds come from rotating a loop with predicted weights.
bool has_predicted_weights(const Instruction& instruction) {
  const SmallVector<std::uint32_t> weights = weights_without_hints(instruction);
  if (weights.size() != 2) return !weights.empty();
  const double odds = static_cast<double>(*max_element(weights)) / *min_element(weights);
  return odds < 999 || odds > 2002;
}

/// A large switch in a loop, as in an interpreter, gains from its weights even where the loop is
/// tight.
bool is_dispatch(const Instruction& instruction, const LoopInfo& loops) {
  constexpr unsigned most_successors = 4;
  return isa<SwitchInst>(instruction) && instruction.getNumSuccessors() > most_successors &&
         loops.getLoopFor(instruction.getParent());
}

bool is_recursion(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() == instruction.getFunction();
}

/// Such as `sqrt`, which at most sets errno, and may become a single instruction.
bool is_arithmetic(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  return isa<IntrinsicInst>(call) || (callee && callee->isDeclaration() && call.onlyWritesMemory());
}

/// Weights pay where code calls other functions.
bool is_tight(const BasicBlock* block) {
  const auto calls_another = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    return call && !is_arithmetic(*call) && !call->doesNotReturn() && !is_recursion(*call);
  };
  return none_of(*block, calls_another);
}

bool is_mostly_tight_loops(Function& function, const BlockCounts& counts) {
  if (any_of(instructions(function), is_recursion) &&
      all_of(make_pointer_range(function), is_tight))
    return true;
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
        none_of(instructions(function), has_predicted_weights))
      continue;
    const BlockCounts counts(function);
    if (!is_mostly_tight_loops(function, counts)) continue;
    for (Instruction& instruction : instructions(function))
      if (has_predicted_weights(instruction) && !is_dispatch(instruction, counts.loops()))
        instruction.setMetadata(LLVMContext::MD_prof, nullptr);
  }
}

}  // namespace cyclecast::branch
