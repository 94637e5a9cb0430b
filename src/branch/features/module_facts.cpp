#include "branch/features/module_facts.h"

#include <llvm/IR/Operator.h>
#include <llvm/TargetParser/Triple.h>

#include "branch/features/test.h"

namespace cyclecast::branch {

using namespace llvm;

ModuleFacts::ModuleFacts(const Module& module) : library(Triple(module.getTargetTriple())) {
  callables_.reserve(module.size());
  for (const Function& function : module) {
    for (const BasicBlock& block : function) {
      const Contents contents = blocks_[&block] = contents_of(block);
      Callable& callable = callables_[&function];
      callable.contents += contents;
      if (block.isEntryBlock()) callable.entry_traits = contents.traits;
      for (const Instruction& instruction : block) note(instruction);
    }
  }
}

ModuleFacts::PlaceKey ModuleFacts::key_of(const Value* address) {
  if (isa<Constant>(address)) return {address, 0};
  const auto* field = dyn_cast<GEPOperator>(address);
  if (!field || !field->getSourceElementType()->isStructTy() || field->getNumIndices() != 2)
    return {};
  return {field->getSourceElementType(), as_integer(field->getOperand(2)).value_or(0)};
}

void ModuleFacts::note(const Instruction& instruction) {
  if (const CallBase* call = real_call(instruction)) {
    if (const Function* callee = call->getCalledFunction())
      callables_[callee].callers.push_back(call);
  } else if (const auto* exit = dyn_cast<ReturnInst>(&instruction)) {
    if (const Value* result = exit->getReturnValue())
      callables_[exit->getFunction()].results.push_back(result);
  } else if (const Value* address = getLoadStorePointerOperand(&instruction)) {
    const PlaceKey key = key_of(address);
    if (!key.first) return;
    Place& place = places_[key];
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      const Value* value = without_casts(store->getValueOperand());
      place.stored.push_back(value);
      const auto* update = dyn_cast<BinaryOperator>(value);
      place.increments +=
          update && !update->isBitwiseLogicOp() &&
          getLoadStorePointerOperand(without_casts(update->getOperand(0))) == address;
    } else {
      ++place.loads;
      place.tests += any_of(instruction.users(), IsaPred<CmpInst, TruncInst>);
    }
  }
}

const Callable& ModuleFacts::callable(const Function* function) const {
  static const Callable unknown;
  const auto found = callables_.find(function);
  return found == callables_.end() ? unknown : found->second;
}

const Place& ModuleFacts::place_read_by(const Value* value) const {
  static const Place unknown;
  const auto* load = dyn_cast_or_null<LoadInst>(value);
  const auto found = load ? places_.find(key_of(load->getPointerOperand())) : places_.end();
  return found == places_.end() ? unknown : found->second;
}

Contents ModuleFacts::contents(const BasicBlock& block) const {
  constexpr std::uint32_t inherited = allocates | releases | copies | prints | uses_error_stream |
                                      uses_error_number | passes_error_text | never_returns;
  Contents contents = blocks_.lookup(&block);
  if (contents.calls == 0) return contents;
  for (const Instruction& instruction : block)
    if (const CallBase* call = real_call(instruction))
      contents.traits |= callable(call->getCalledFunction()).entry_traits & inherited;
  return contents;
}

bool same_address(const Value* first, const Value* second, int depth) {
  if (first == second) return true;
  const auto *a = dyn_cast<Instruction>(first), *b = dyn_cast<Instruction>(second);
  if (!a || !b || depth == 0 || a->getOpcode() != b->getOpcode() ||
      a->getNumOperands() != b->getNumOperands() || !isa<LoadInst, GetElementPtrInst, CastInst>(a))
    return false;
  return all_of(zip(a->operands(), b->operands()), [&](const auto& pair) {
    return same_address(std::get<0>(pair), std::get<1>(pair), depth - 1);
  });
}

bool same_variable(const Value* first, const Value* second) {
  // One more level is for the load of the variable itself.
  return first && second && !isa<Constant>(first) &&
         same_address(first, second, reach::address_depth + 1);
}

}  // namespace cyclecast::branch
