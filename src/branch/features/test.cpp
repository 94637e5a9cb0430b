#include "branch/features/test.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace cyclecast::branch {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// Code that cannot be reached may use its own result, so every chase has a limit.
constexpr int longest_chase = 8;

/// What the called function returns, if it is one straight block; else null.
const Value* wrapped_result(const Value* value) {
  const auto* call = dyn_cast<CallBase>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->empty()) return nullptr;
  const auto* exit = dyn_cast<ReturnInst>(callee->front().getTerminator());
  return exit ? exit->getReturnValue() : nullptr;
}

/// The truth value that `value` merely restates, as in `(int)truth != 0`, or null.
const Value* restated_truth(const Value* value, bool& negated) {
  const Value* inner = nullptr;
  if (match(value, m_Not(m_Value(inner)))) {
    negated = !negated;
    return inner;
  }
  const auto* compare = dyn_cast<ICmpInst>(value);
  if (compare && compare->isEquality() && match(compare->getOperand(1), m_Zero())) {
    inner = without_casts(compare->getOperand(0));
    if (!inner->getType()->isIntegerTy(1)) return nullptr;
    negated ^= compare->getPredicate() == CmpInst::ICMP_EQ;
    return inner;
  }
  inner = without_casts(value);
  return inner != value && inner->getType()->isIntegerTy(1) ? inner : nullptr;
}

Origin origin_of_load(const Value* address) {
  const Value* base = address->stripInBoundsOffsets();
  const auto* offset = dyn_cast<GEPOperator>(address);
  if (offset && !offset->hasAllConstantIndices())
    return isa<GlobalVariable>(base) ? Origin::table_entry : Origin::element;
  if (isa<GlobalVariable>(base)) return Origin::global;
  if (isa<AllocaInst>(base)) return Origin::local;
  return offset && offset->getSourceElementType()->isStructTy() ? Origin::field : Origin::pointee;
}

Origin origin_of_call(const CallBase& call) {
  if (isa<IntrinsicInst>(call)) return Origin::intrinsic;
  const Function* callee = call.getCalledFunction();
  if (!callee) return Origin::indirect_call;
  return callee->isDeclaration() ? Origin::external_call : Origin::defined_call;
}

}  // namespace

const Value* without_casts(const Value* value) {
  for (int step = 0; step < longest_chase && isa<CastInst>(value); ++step)
    value = cast<CastInst>(value)->getOperand(0);
  return value;
}

std::optional<std::int64_t> as_integer(const Value* value) {
  if (isa<ConstantPointerNull>(value)) return 0;
  const auto* integer = dyn_cast<ConstantInt>(value);
  if (!integer) return std::nullopt;
  return integer->isOne() ? 1 : integer->getValue().trySExtValue();
}

Test test_of(const Value* condition) {
  const Value* truth = condition;
  Test test{.predicate = CmpInst::ICMP_NE, .constant = 0};
  for (int step = 0; step < longest_chase; ++step) {
    const Value* inner = restated_truth(truth, test.negated);
    if (!inner) {
      inner = wrapped_result(truth);
      if (!inner || !inner->getType()->isIntegerTy(1)) break;
      if (!test.wrapper) test.wrapper = cast<CallBase>(truth);
    }
    truth = inner;
  }
  test.subject = truth;
  if (const auto* compare = dyn_cast<CmpInst>(truth)) {
    const bool swap = isa<Constant>(compare->getOperand(0));
    test.predicate = swap ? compare->getSwappedPredicate() : compare->getPredicate();
    test.subject = compare->getOperand(swap);
    test.other = without_casts(compare->getOperand(!swap));
    test.constant = as_integer(test.other);
  }
  if (test.negated) test.predicate = CmpInst::getInversePredicate(test.predicate);
  test.type = test.subject->getType();
  test.subject = without_casts(test.subject);
  const Value* masked = nullptr;
  if (ConstantInt* mask = nullptr;
      match(test.subject, m_And(m_Value(masked), m_ConstantInt(mask)))) {
    test.mask = as_integer(mask);
    test.subject = without_casts(masked);
  }
  return test;
}

std::optional<bool> Test::outcome_for(const Value* value) const {
  if (!constant) return std::nullopt;
  constexpr std::int64_t some_address = 4096;
  const bool is_address = isa<GlobalValue, AllocaInst, GEPOperator>(value);
  const std::optional<std::int64_t> number = is_address ? some_address : as_integer(value);
  if (!number) return std::nullopt;
  return ICmpInst::compare(APInt(64, *number & mask.value_or(-1)), APInt(64, *constant), predicate);
}

Origin origin_of(const Value* value) {
  if (!value) return Origin::none;
  if (isa<GlobalValue>(value)) return Origin::address_of_global;
  if (isa<Constant>(value)) return Origin::constant;
  if (isa<Argument>(value)) return Origin::argument;
  if (const auto* call = dyn_cast<CallBase>(value)) return origin_of_call(*call);
  switch (Operator::getOpcode(value)) {
    case Instruction::Load: return origin_of_load(cast<LoadInst>(value)->getPointerOperand());
    case Instruction::PHI: return Origin::merge;
    case Instruction::Select: return Origin::choice;
    case Instruction::Add:
    case Instruction::FAdd: return Origin::sum;
    case Instruction::Sub:
    case Instruction::FSub: return Origin::difference;
    case Instruction::GetElementPtr: return Origin::offset;
    case Instruction::Mul:
    case Instruction::FMul: return Origin::product;
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::FDiv: return Origin::quotient;
    case Instruction::SRem:
    case Instruction::URem: return Origin::remainder;
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr: return Origin::shift;
    case Instruction::And: return Origin::conjunction;
    case Instruction::Or:
    case Instruction::Xor: return Origin::other_bits;
    case Instruction::ICmp:
    case Instruction::FCmp: return Origin::comparison;
    default: return Origin::other;
  }
}

const Value* source_of(const Value* value) {
  if (!value) return nullptr;
  if (const Value* result = wrapped_result(value)) return without_casts(result);
  if (const auto* load = dyn_cast<LoadInst>(value))
    return load->getPointerOperand()->stripInBoundsOffsets();
  if (const auto* call = dyn_cast<CallBase>(value))
    return call->arg_empty() ? nullptr : without_casts(call->getArgOperand(0));
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getNumOperands() == 0) return nullptr;
  if (!isa<PHINode>(instruction)) return without_casts(instruction->getOperand(0));
  for (const Value* incoming : instruction->operands())
    if (!isa<Constant>(incoming)) return without_casts(incoming);
  return nullptr;
}

}  // namespace cyclecast::branch
