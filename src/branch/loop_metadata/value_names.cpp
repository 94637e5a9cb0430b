#include "branch/loop_metadata/value_names.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cyclecast::loop_metadata {

using namespace llvm;

namespace {

bool is_pointer(const DIType* type) {
  return type->getTag() == dwarf::DW_TAG_pointer_type ||
         type->getTag() == dwarf::DW_TAG_reference_type;
}

const DIType* without_aliases(const DIType* type) {
  while (isa_and_present<DIDerivedType>(type) && !is_pointer(type))
    type = cast<DIDerivedType>(type)->getBaseType();
  return type;
}

/// The innermost member that holds the bit at `offset`, or null.
const DIDerivedType* member_at(const DIType* type, std::uint64_t offset) {
  const auto* whole = dyn_cast_if_present<DICompositeType>(without_aliases(type));
  if (!whole) return nullptr;
  for (const DINode* element : whole->getElements()) {
    const auto* part = dyn_cast<DIDerivedType>(element);
    if (!part || part->isStaticMember() || offset < part->getOffsetInBits()) continue;
    const std::uint64_t rest = offset - part->getOffsetInBits();
    if (const DIDerivedType* inner = member_at(part->getBaseType(), rest)) return inner;
    if (rest == 0 && part->getTag() == dwarf::DW_TAG_member) return part;
  }
  return nullptr;
}

}  // namespace

ValueNames::ValueNames(const Function& function, const LoopInfo& loops) : loops_(loops) {
  // The optimizer drops the record of a parameter that changes at once, as in `while (n--)`.
  if (const DISubprogram* described = function.getSubprogram();
      described && described->getType() &&
      described->getType()->getTypeArray().size() == function.arg_size() + 1)
    for (const MDNode* node : described->getRetainedNodes())
      if (const auto* variable = dyn_cast<DILocalVariable>(node);
          variable && variable->isParameter() && variable->getArg() <= function.arg_size())
        variables_[function.getArg(variable->getArg() - 1)] = variable;
  for (const Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      // The variables of an inlined callee would mean nothing to a reader of this function.
      if (record.isDbgDeclare() || record.hasArgList() || record.getDebugLoc().getInlinedAt() ||
          record.getExpression()->getNumElements() > 0)
        continue;
      if (const Value* value = record.getVariableLocationOp(0))
        variables_.try_emplace(value, record.getVariable());
    }
  }
}

std::optional<std::string> ValueNames::of(const Value* value) const {
  const std::optional<Named> named = find(value, 0);
  return named ? std::optional(named->text) : std::nullopt;
}

std::optional<ValueNames::Named> ValueNames::find(const Value* value, unsigned depth) const {
  constexpr unsigned deepest = 4;
  if (depth > deepest) return std::nullopt;
  const auto* instruction = dyn_cast<Instruction>(value);
  const bool may_change = instruction && loops_.getLoopFor(instruction->getParent());
  if (const DILocalVariable* variable = variables_.lookup(value); variable && !may_change)
    return Named{variable->getName().str(), variable->getType()};
  if (const auto* argument = dyn_cast<Argument>(value))
    return Named{"argument" + std::to_string(argument->getArgNo() + 1)};
  if (isa<CastInst, FreezeInst>(value)) return find(instruction->getOperand(0), depth + 1);
  if (const auto* load = dyn_cast<LoadInst>(value)) return find_loaded(*load, depth);
  if (const auto* call = dyn_cast<CallBase>(value); call && !may_change)
    return find_result(*call, depth);
  return std::nullopt;
}

std::optional<ValueNames::Named> ValueNames::find_loaded(const LoadInst& load,
                                                         unsigned depth) const {
  const DataLayout& layout = load.getModule()->getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(load.getPointerOperandType()), 0);
  const Value* base =
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
  const std::uint64_t bits = 8 * offset.getZExtValue();
  if (const auto* global = dyn_cast<GlobalVariable>(base)) {
    SmallVector<DIGlobalVariableExpression*, 1> described;
    global->getDebugInfo(described);
    const DIGlobalVariable* variable = described.empty() ? nullptr : described[0]->getVariable();
    const Named whole = variable ? Named{variable->getName().str(), variable->getType()}
                                 : Named{global->getName().str()};
    if (const DIDerivedType* member = member_at(whole.type, bits))
      return Named{whole.text + "." + member->getName().str(), member->getBaseType()};
    return bits == 0 ? std::optional(whole) : std::nullopt;
  }
  const std::optional<Named> pointer = find(base, depth + 1);
  const DIType* type = pointer ? without_aliases(pointer->type) : nullptr;
  if (!type || !is_pointer(type)) return std::nullopt;
  const DIType* pointee = cast<DIDerivedType>(type)->getBaseType();
  const bool is_reference = type->getTag() == dwarf::DW_TAG_reference_type;
  if (const DIDerivedType* member = member_at(pointee, bits))
    return Named{pointer->text + (is_reference ? "." : "->") + member->getName().str(),
                 member->getBaseType()};
  if (bits != 0) return std::nullopt;
  return Named{is_reference ? pointer->text : pointer->text + "[0]", pointee};
}

std::optional<ValueNames::Named> ValueNames::find_result(const CallBase& call,
                                                         unsigned depth) const {
  const Function* callee = call.getCalledFunction();
  if (!callee || callee->isIntrinsic()) return std::nullopt;
  const DISubprogram* described = callee->getSubprogram();
  std::string text = (described ? described->getName() : callee->getName()).str() + "(";
  for (const Use& argument : call.args()) {
    const std::optional<Named> named = find(argument, depth + 1);
    if (!named) return std::nullopt;
    text += (argument.getOperandNo() == 0 ? "" : ", ") + named->text;
  }
  return Named{text + ")"};
}

}  // namespace cyclecast::loop_metadata
