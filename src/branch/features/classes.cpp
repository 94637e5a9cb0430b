#include "branch/features/groups.h"

namespace cyclecast::branch {

using namespace llvm;

int relation_rank(CmpInst::Predicate predicate) {
  switch (predicate) {
    case CmpInst::ICMP_EQ:
    case CmpInst::FCMP_OEQ:
    case CmpInst::FCMP_UEQ:
    case CmpInst::FCMP_UNO: return 1;
    case CmpInst::ICMP_SGT:
    case CmpInst::ICMP_UGT:
    case CmpInst::FCMP_OGT:
    case CmpInst::FCMP_UGT: return 2;
    case CmpInst::ICMP_SGE:
    case CmpInst::ICMP_UGE:
    case CmpInst::FCMP_OGE:
    case CmpInst::FCMP_UGE: return 3;
    case CmpInst::ICMP_SLT:
    case CmpInst::ICMP_ULT:
    case CmpInst::FCMP_OLT:
    case CmpInst::FCMP_ULT: return 4;
    case CmpInst::ICMP_SLE:
    case CmpInst::ICMP_ULE:
    case CmpInst::FCMP_OLE:
    case CmpInst::FCMP_ULE: return 5;
    default: return 6;
  }
}

int value_class(const Value* value) {
  if (!value) return 0;
  if (const std::optional<std::int64_t> number = as_integer(value))
    return 3 + std::clamp<std::int64_t>(*number, -2, 2);
  if (const auto* real = dyn_cast<ConstantFP>(value); real && real->isZero()) return 3;
  if (isa<Constant>(value)) return 6;
  return real_call(*value) ? 8 : 7;
}

int type_class(const Type* type) {
  if (type->isVoidTy()) return 0;
  if (type->isIntegerTy())
    return std::clamp<int>(std::bit_width(type->getIntegerBitWidth()) - 2, 1, 5);
  if (type->isPointerTy()) return 6;
  return type->isFloatingPointTy() ? 7 : 8;
}

}  // namespace cyclecast::branch
