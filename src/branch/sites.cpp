#include "branch/sites.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cyclecast::branch {

using namespace llvm;

unsigned outcome_count(const Instruction& instruction) {
  if (const auto* branch = dyn_cast<BranchInst>(&instruction))
    return branch->isConditional() ? 2 : 0;
  if (const auto* select = dyn_cast<SelectInst>(&instruction))
    return select->getCondition()->getType()->isVectorTy() ? 0 : 2;
  return isa<SwitchInst>(instruction) ? instruction.getNumSuccessors() : 0;
}

std::vector<Instruction*> sites_of(Function& function) {
  std::vector<Instruction*> sites;
  for (Instruction& instruction : instructions(function))
    if (outcome_count(instruction) > 0) sites.push_back(&instruction);
  return sites;
}

std::vector<Instruction*> sites_of(Module& module) {
  std::vector<Instruction*> sites;
  for (Function& function : module) append_range(sites, sites_of(function));
  return sites;
}

const BranchInst* conditional_branch(const BasicBlock& block) {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch && branch->isConditional() ? branch : nullptr;
}

bool is_instrumented(const Module& module) {
  const auto is_instrumentation = [](const GlobalValue& global) {
    const StringRef name = global.getName();
    return name.starts_with("llvm.instrprof.") || name.starts_with("__profc_") ||
           name.starts_with("__llvm_gcov_ctr");
  };
  return any_of(module.global_values(), is_instrumentation);
}

bool has_profiling(const Module& module) {
  return module.getProfileSummary(/*IsCS=*/false) || module.getProfileSummary(/*IsCS=*/true) ||
         is_instrumented(module);
}

}  // namespace cyclecast::branch
