// Table 1 of Shih, Svoboda, Su and Liao, "Static Branch Prediction for LLVM IRs Using Machine
// Learning", row by row. These read the condition as it stands, with nothing seen through.
#include "branch/features/groups.h"
#include "branch/features/library.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

void add_float_comparison(const Value* condition, Row& row) {
  const auto* compare = dyn_cast<FCmpInst>(condition);
  const auto predicate = compare ? compare->getPredicate() : CmpInst::BAD_FCMP_PREDICATE;
  row.add("is_fcmp", compare != nullptr);
  row.add("is_fcmp_eq", predicate == CmpInst::FCMP_OEQ || predicate == CmpInst::FCMP_UEQ);
  row.add("is_fcmp_ne", predicate == CmpInst::FCMP_ONE || predicate == CmpInst::FCMP_UNE);
  row.add("is_fcmp_nan", predicate == CmpInst::FCMP_UNO);
  row.add("is_fcmp_not_nan", predicate == CmpInst::FCMP_ORD);
}

bool is_library_comparison(const Value* value) {
  const auto* call = dyn_cast<CallBase>(value);
  return call && call->getCalledFunction() &&
         library_kind(*call->getCalledFunction()) == Library::compare;
}

void add_integer_comparison(const Value* condition, Row& row) {
  const auto* compare = dyn_cast<ICmpInst>(condition);
  const bool pointers = compare && compare->getOperand(0)->getType()->isPointerTy();
  const bool integers = compare && !pointers;
  const bool swap = compare && isa<Constant>(compare->getOperand(0));
  auto predicate = compare ? compare->getPredicate() : CmpInst::BAD_ICMP_PREDICATE;
  if (swap) predicate = CmpInst::getSwappedPredicate(predicate);
  const bool equal = predicate == CmpInst::ICMP_EQ, unequal = predicate == CmpInst::ICMP_NE;
  const bool less = ICmpInst::isLT(predicate), greater = ICmpInst::isGT(predicate);
  const auto* constant = integers ? dyn_cast<ConstantInt>(compare->getOperand(!swap)) : nullptr;
  const bool one = constant && constant->isOne(), zero = constant && constant->isZero();
  const bool minus_one = constant && constant->isMinusOne();
  const bool library = integers && is_library_comparison(compare->getOperand(swap));

  row.add("is_icmp", integers);
  row.add("is_icmp_cnst", constant != nullptr);
  row.add("is_icmp_cnst_one", one);
  row.add("is_icmp_lt_one", less && one);
  row.add("is_icmp_cnst_zero", zero);
  row.add("is_icmp_eq_zero", equal && zero);
  row.add("is_icmp_ne_zero", unequal && zero);
  row.add("is_icmp_gt_zero", greater && zero);
  row.add("is_icmp_lt_zero", less && zero);
  row.add("is_icmp_cnst_minus_one", minus_one);
  row.add("is_icmp_eq_minus_one", equal && minus_one);
  row.add("is_icmp_ne_minus_one", unequal && minus_one);
  row.add("is_icmp_gt_minus_one", greater && minus_one);
  row.add("is_icmp_lib", library);
  row.add("is_icmp_eq_lib", equal && library);
  row.add("is_icmp_ne_lib", unequal && library);
  row.add("is_pointer_compare", pointers);
  row.add("is_pointer_compare_eq", equal && pointers);
  row.add("is_pointer_compare_ne", unequal && pointers);
}

bool uses_value_of(const BasicBlock& user, const BasicBlock* definer) {
  return any_of(user, [&](const Instruction& instruction) {
    return !is_annotation(instruction) && any_of(instruction.operands(), [&](const Value* operand) {
      const auto* definition = dyn_cast<Instruction>(operand);
      return definition && definition->getParent() == definer;
    });
  });
}

/// 0 jump, 1 conditional branch, 2 switch, 3 invoke, 4 return, 5 unreachable, 6 any other.
int terminator_class(const Instruction& terminator) {
  switch (terminator.getOpcode()) {
    case Instruction::Br: return terminator.getNumSuccessors() - 1;
    case Instruction::Switch: return 2;
    case Instruction::Invoke: return 3;
    case Instruction::Ret: return 4;
    case Instruction::Unreachable: return 5;
    default: return 6;
  }
}

void add_successor(const Branch& branch, const BasicBlock* next, Row& row) {
  const FunctionFacts& function = branch.function;
  bool then_exits = false, then_repeats = false;
  const BasicBlock* from = next;
  for (int step = 0; step < reach::unconditional_jumps && only_way_on(from);
       ++step, from = only_way_on(from)) {
    // A block inside a loop cannot leave it unconditionally, so only the branch's own edge can.
    then_exits |= function.exits_loop(branch.block, only_way_on(from));
    then_repeats |= function.is_back_edge(from, only_way_on(from));
  }
  row.add("loop_back_edge", function.is_back_edge(branch.block, next));
  row.add("loop_entering_edge", function.enters_loop(branch.block, next));
  row.add("loop_exiting_edge", function.exits_loop(branch.block, next));
  row.add("succ_exits_loop", then_exits);
  row.add("succ_loop_back_edge", then_repeats);

  const BlockFacts& facts = function[next];
  row.add("succ_post_dom_by_cold_call", facts.cold);
  row.add("succ_post_dom_by_unreachable", facts.dead_end);
  row.add("succ_alloca", facts.own.has(allocates_stack));
  row.add("succ_call", facts.own.calls > 0);
  row.add("succ_return", isa<ReturnInst>(next->getTerminator()));
  row.add("succ_store", facts.own.stores > 0);
  row.add("succ_dominates", function.dominators.dominates(next, branch.block));
  row.add("succ_post_dominates", function.post_dominators.dominates(next, branch.block));
  row.add("succ_ends", terminator_class(*next->getTerminator()));
  row.add("succ_use_def", uses_value_of(*next, branch.block));
}

}  // namespace

void add_paper_features(const Branch& branch, Row& row) {
  row.prefix = "";
  add_float_comparison(branch.condition(), row);
  add_integer_comparison(branch.condition(), row);
  row.add("is_block_in_loop", branch.loop != nullptr);
  for (const unsigned side : {0, 1}) {
    row.prefix = side_prefix[side];
    add_successor(branch, branch.successor(side), row);
  }
}

}  // namespace cyclecast::branch
