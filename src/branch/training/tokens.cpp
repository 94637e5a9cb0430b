#include "branch/training/tokens.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace cyclecast::branches {
namespace {

using namespace llvm;

StringRef placeholder_for(const Value* value) {
  const auto* constant = dyn_cast<Constant>(value);
  if (!constant) return "%";
  if (isa<UndefValue>(constant)) return "undef";
  if (isa<ConstantPointerNull>(constant)) return "null";
  if (constant->getType()->isIntegerTy(1)) return constant->isNullValue() ? "false" : "true";
  return constant->getType()->isPointerTy() ? "@" : "#";
}

}  // namespace

std::string type_token(const Type* type) {
  if (type->isStructTy()) return "struct";
  if (type->isArrayTy()) return "array";
  std::string text;
  raw_string_ostream(text) << *type;
  return text;
}

std::string instruction_token(const Instruction& instruction) {
  std::string text = instruction.getOpcodeName();
  if (const auto* comparison = dyn_cast<CmpInst>(&instruction))
    text += ' ' + CmpInst::getPredicateName(comparison->getPredicate()).str();
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    text += ' ' + type_token(address->getSourceElementType());
  // Otherwise each length of a switch, phi or call would be a token of its own.
  constexpr unsigned most_operands = 4;
  SmallVector<std::string, most_operands> operands;
  for (const Use& use : instruction.operands())
    if (operands.size() < most_operands)
      operands.push_back(type_token(use->getType()) + ' ' + placeholder_for(use).str());
  return text + ' ' + type_token(instruction.getType()) + " (" + join(operands, ", ") + ')';
}

}  // namespace cyclecast::branches
