#include "branch/features/contents.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "branch/features/library.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

bool sounds_like_an_error(StringRef text) {
  static constexpr std::string_view words[] = {
      "error",    "fail",   "invalid", "cannot",  "can't",   "could", "unable",   "bad ",
      "illegal",  "not ",   "unknown", "too ",    "missing", "must",  "expected", "out of",
      "overflow", "unsupp", "warn",    "corrupt", "usage",   "no "};
  const std::string lower = text.take_front(reach::message_length).lower();
  return any_of(words, [&](auto word) { return lower.find(word) != std::string::npos; });
}

std::uint32_t traits_of_global(const Value* value) {
  const auto* global = dyn_cast<GlobalVariable>(value);
  if (!global) return 0;
  if (global->isDeclaration())
    return global->getName() == "stderr" || global->getName() == "_ZSt4cerr" ? uses_error_stream
                                                                             : 0U;
  const auto* text = dyn_cast<ConstantDataArray>(global->getInitializer());
  if (!global->isConstant() || !text || !text->isString()) return 0;
  return passes_text | (sounds_like_an_error(text->getAsString()) ? passes_error_text : 0U);
}

std::uint32_t traits_of_library(Library kind) {
  switch (kind) {
    case Library::allocate: return allocates;
    case Library::release: return releases;
    case Library::copy: return copies;
    case Library::print: return prints;
    case Library::report: return uses_error_stream;
    case Library::error_number: return uses_error_number;
    case Library::mathematics: return computes_floats;
    default: return 0;
  }
}

std::uint32_t traits_of_call(const CallBase& call) {
  std::uint32_t traits = 0;
  for (const Value* argument : call.args()) traits |= traits_of_global(argument);
  if (call.getFunctionType()->isVarArg()) traits |= calls_variadic;
  if (call.hasFnAttr(Attribute::Cold)) traits |= calls_cold;
  if (call.doesNotReturn()) traits |= never_returns;
  if (call.isIndirectCall()) traits |= calls_indirectly;
  if (const Function* callee = call.getCalledFunction()) {
    traits |= traits_of_library(library_kind(*callee));
    if (callee == call.getFunction()) traits |= calls_itself;
  }
  return traits;
}

std::uint32_t traits_of_store(const StoreInst& store) {
  using namespace PatternMatch;
  const Value *value = store.getValueOperand(), *address = store.getPointerOperand();
  std::uint32_t traits = traits_of_global(value);
  if (isa<Constant>(value)) traits |= stores_constant;
  if (isa<Constant>(address)) traits |= stores_global;
  if (match(value, m_Add(m_Load(m_Specific(address)), m_Value()))) traits |= increments;
  return traits;
}

std::uint32_t traits_of(const Instruction& instruction) {
  using namespace PatternMatch;
  if (const CallBase* call = real_call(instruction)) return traits_of_call(*call);
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return traits_of_store(*store);
  if (isa<LoadInst>(instruction))
    return traits_of_global(instruction.getOperand(0)) & uses_error_stream;
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    return address->hasAllConstantIndices() ? 0U : indexes;
  if (isa<AllocaInst>(instruction)) return allocates_stack;
  if (isa<MemIntrinsic>(instruction)) return copies;
  if (isa<UnaryOperator>(instruction) || match(&instruction, m_Neg(m_Value()))) return negates;
  if (instruction.isShift() || instruction.isBitwiseLogicOp()) return computes_bits;
  return instruction.getType()->isFPOrFPVectorTy() ? computes_floats : 0U;
}

}  // namespace

Contents& Contents::operator+=(const Contents& other) {
  traits |= other.traits;
  instructions += other.instructions;
  calls += other.calls;
  loads += other.loads;
  stores += other.stores;
  branches += other.branches;
  loops += other.loops;
  return *this;
}

bool is_annotation(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic && intrinsic->isAssumeLikeIntrinsic();
}

const CallBase* real_call(const Value& value) {
  return isa<IntrinsicInst>(value) ? nullptr : dyn_cast<CallBase>(&value);
}

Contents contents_of(const BasicBlock& block) {
  Contents contents;
  for (const Instruction& instruction : block) {
    if (is_annotation(instruction) || isa<PHINode, BranchInst>(instruction)) continue;
    contents.traits |= traits_of(instruction);
    ++contents.instructions;
    contents.calls += real_call(instruction) != nullptr;
    contents.loads += isa<LoadInst>(instruction);
    contents.stores += isa<StoreInst>(instruction);
  }
  contents.branches = succ_size(&block) > 1 && !isa<InvokeInst>(block.getTerminator());
  return contents;
}

}  // namespace cyclecast::branch
