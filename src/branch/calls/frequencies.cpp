#include "branch/calls/frequencies.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

#include "branch/block_counts.h"
#include "branch/features/contents.h"

namespace cyclecast::branch {

using namespace llvm;

const Function* defined_callee(const Instruction& instruction) {
  const CallBase* call = real_call(instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

Frequencies::Frequencies(Module& module) {
  // One sweep each way goes round a cycle of calls only once, so recursion cannot diverge.
  std::vector<Function*> callees_first;
  const CallGraph graph(module);
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    for (const CallGraphNode* node : *cycle) {
      Function* function = node->getFunction();
      if (!function || function->isDeclaration()) continue;
      callees_first.push_back(function);
      const bool is_root = !function->isDiscardableIfUnused() || function->hasAddressTaken();
      functions_[function] = {.entries = is_root ? 1.0 : 0.0,
                              .cycle_size = cycle.hasCycle() ? unsigned(cycle->size()) : 0};
    }
  for (Function* function : callees_first) sum_work(*function);
  for (const Function* function : reverse(callees_first)) pass_to_callees(*function);
}

void Frequencies::sum_work(Function& function) {
  const BlockCounts counts(function);
  FunctionFrequencies sums = of(&function);
  for (const BasicBlock& block : function) {
    const double runs = counts.per_call(block);
    blocks_[&block] = {runs, counts.loops().getLoopDepth(&block)};
    for (const Instruction& instruction : block) {
      if (is_annotation(instruction)) continue;
      sums.instructions += runs;
      sums.calls += real_call(instruction) ? runs : 0;
      sums.instructions_with_callees +=
          runs * (1 + of(defined_callee(instruction)).instructions_with_callees);
    }
  }
  functions_[&function] = sums;
}

void Frequencies::pass_to_callees(const Function& function) {
  const FunctionFrequencies caller = of(&function);
  for (const Instruction& instruction : instructions(function)) {
    const Function* called = defined_callee(instruction);
    if (!called || called == &function) continue;
    const BlockFrequency block = of(instruction.getParent());
    FunctionFrequencies& callee = functions_[called];
    callee.entries += caller.entries * block.per_call;
    callee.loops_above = std::max(callee.loops_above, caller.loops_above + block.loop_depth);
    callee.depth = std::max(callee.depth, caller.depth + 1);
  }
}

}  // namespace cyclecast::branch
