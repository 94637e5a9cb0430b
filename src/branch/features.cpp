#include "branch/features.h"

#include <llvm/IR/Constants.h>

#include "branch/features/groups.h"
#include "branch/features/library.h"
#include "branch/sites.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

void fill(const Branch& branch, Row& row) {
  row.values.clear();
  add_paper_features(branch, row);
  add_condition_features(branch, row);
  for (const unsigned side : {0, 1}) {
    add_region_features(branch, side, row);
    add_path_features(branch, side, row);
  }
  add_context_features(branch, row);
}

bool is_hard(const Branch& branch) {
  return none_of(successors(branch.block), [&](const BasicBlock* next) {
    return branch.function.exits_loop(branch.block, next) ||
           branch.function.is_back_edge(branch.block, next) || branch.function[next].dead_end;
  });
}

Safeguards safeguards_of(const Branch& branch) {
  const FunctionFacts& function = branch.function;
  Safeguards safeguards;
  if (function[branch.successor(0)].dead_end != function[branch.successor(1)].dead_end)
    safeguards.dead_end_probability = function[branch.block].llvm_probability;
  if (const Loop* loop = function.loops.getLoopFor(branch.block);
      loop && loop->getExitingBlock() == branch.block)
    safeguards.loop_probability = function[branch.block].llvm_probability;
  const CallBase* call = real_call(*branch.test.subject);
  if (call && call->getCalledFunction() &&
      library_kind(*call->getCalledFunction()) == Library::set_jump)
    safeguards.first_return = branch.test.outcome_for(ConstantInt::getFalse(call->getContext()));
  return safeguards;
}

void describe(Module& module, Row& row, function_ref<void(const DescribedBranch&)> take) {
  const ModuleFacts module_facts(module);
  const Peers peers(module, module_facts);
  for (Function& function : module) {
    if (none_of(function, conditional_branch)) continue;
    const FunctionFacts facts(function, module_facts);
    for (BasicBlock& block : function) {
      const BlockFacts& own = facts[&block];
      if (!own.test) continue;
      auto& instruction = cast<BranchInst>(*block.getTerminator());
      const Branch branch{instruction,  &block, facts.loops.getLoopFor(&block), *own.test, facts,
                          module_facts, peers};
      fill(branch, row);
      const BlockFacts &left = facts[branch.successor(0)], &right = facts[branch.successor(1)];
      take({.instruction = instruction,
            .features = row.values,
            .llvm_probability = own.llvm_probability,
            .leads_to_cold_call = left.cold != right.cold,
            .safeguards = safeguards_of(branch),
            .hard = is_hard(branch)});
    }
  }
}

/// A feature is named where it is computed, so the names come from describing one small branch.
std::vector<std::string> collect_names() {
  LLVMContext context;
  Module module("", context);
  Function* function = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                        GlobalValue::ExternalLinkage, "", module);
  BasicBlock* entry = BasicBlock::Create(context, "", function);
  BasicBlock* exit = BasicBlock::Create(context, "", function);
  BranchInst::Create(exit, exit, ConstantInt::getTrue(context), entry);
  ReturnInst::Create(context, exit);
  std::vector<std::string> names;
  Row row{.names = &names};
  describe(module, row, [](const DescribedBranch&) {});
  return names;
}

}  // namespace

const std::vector<std::string>& feature_names() {
  static const std::vector<std::string> names = collect_names();
  return names;
}

void describe_branches(Module& module, function_ref<void(const DescribedBranch&)> take) {
  Row row;
  describe(module, row, take);
}

}  // namespace cyclecast::branch
