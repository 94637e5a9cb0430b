#include "branch/features.h"

#include <llvm/IR/Constants.h>

#include "branch/features/groups.h"
#include "branch/features/library.h"
#include "branch/sites.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

void fill(const Branch& branch, Row& row) {
  add_paper_features(branch, row);
  add_condition_features(branch, row);
  for (const unsigned side : {0, 1}) {
    add_region_features(branch, side, row);
    add_path_features(branch, side, row);
  }
  add_context_features(branch, row);
  add_choice_features(branch, row);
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
  const CallBase* call = real_call(*branch.test.subject);
  if (call && call->getCalledFunction() &&
      library_kind(*call->getCalledFunction()) == Library::set_jump)
    safeguards.first_return = branch.test.outcome_for(ConstantInt::getFalse(call->getContext()));
  return safeguards;
}

using Take = function_ref<void(const DescribedSite&)>;

void describe_branch(BranchInst& instruction, Branch& branch, Row& row, Take take) {
  const FunctionFacts& function = branch.function;
  branch.test = *function[branch.block].test;
  branch.sides = {instruction.getSuccessor(0), instruction.getSuccessor(1)};
  fill(branch, row);
  const bool only_exit = branch.loop && function.loop_facts(branch.loop).only_exit == branch.block;
  take({.instruction = instruction,
        .site_class = only_exit ? SiteClass::loop_exit : SiteClass::branch,
        .rows = row.values,
        .llvm_probability = function[branch.block].llvm_probability,
        .leads_to_cold_call = function[branch.sides[0]].cold != function[branch.sides[1]].cold,
        .safeguards = safeguards_of(branch),
        .hard = is_hard(branch)});
}

void describe_select(SelectInst& instruction, Branch& branch, Row& row, Take take) {
  branch.test = test_of(instruction.getCondition());
  branch.sides = {branch.block, branch.block};
  fill(branch, row);
  take({.instruction = instruction, .site_class = SiteClass::select, .rows = row.values});
}

void describe_switch(SwitchInst& instruction, Branch& branch, Row& row, Take take) {
  const std::vector<SwitchTarget> targets = targets_of(instruction);
  std::vector<DescribedSite::Target> described;
  for (const SwitchTarget& target : targets) {
    const Value* value = target.first_case;
    branch.test = {.predicate = target.is_default ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ,
                   .subject = without_casts(instruction.getCondition()),
                   .other = value,
                   .constant = value ? as_integer(value) : std::nullopt,
                   .type = instruction.getCondition()->getType()};
    branch.sides = {target.block, (target.is_default ? targets.back() : targets.front()).block};
    branch.target = &target;
    fill(branch, row);
    const BlockFacts& facts = branch.function[target.block];
    described.push_back({target.block, facts.cold || facts.dead_end});
  }
  take({.instruction = instruction,
        .site_class = SiteClass::multiway,
        .rows = row.values,
        .targets = described});
}

void describe(Module& module, Row& row, Take take, FunctionFilter only = {}) {
  const ModuleFacts module_facts(module);
  const Peers peers(module, module_facts);
  for (Function& function : module) {
    if (only && !only(function)) continue;
    const std::vector<Instruction*> sites = sites_of(function);
    if (sites.empty()) continue;
    const FunctionFacts facts(function, module_facts);
    for (Instruction* site : sites) {
      const BasicBlock* block = site->getParent();
      Branch branch{*site, block, facts.loops.getLoopFor(block), facts, module_facts, peers};
      row.values.clear();
      if (auto* jump = dyn_cast<BranchInst>(site))
        describe_branch(*jump, branch, row, take);
      else if (auto* select = dyn_cast<SelectInst>(site))
        describe_select(*select, branch, row, take);
      else
        describe_switch(cast<SwitchInst>(*site), branch, row, take);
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
  describe(module, row, [](const DescribedSite&) {});
  return names;
}

}  // namespace

const std::vector<std::string>& feature_names() {
  static const std::vector<std::string> names = collect_names();
  return names;
}

void describe_sites(Module& module, Take take, FunctionFilter only) {
  Row row;
  describe(module, row, take, only);
}

}  // namespace cyclecast::branch
