// A side's region is the code that only its edge leads to. Error handling, for one, shows there
// as a small region that passes a message to a function with many callers.
#include "branch/features/groups.h"
#include "branch/features/library.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

constexpr std::pair<const char*, Trait> shown_traits[] = {
    {"allocates", allocates},
    {"releases", releases},
    {"copies", copies},
    {"prints", prints},
    {"uses_error_stream", uses_error_stream},
    {"uses_error_number", uses_error_number},
    {"passes_text", passes_text},
    {"passes_error_text", passes_error_text},
    {"calls_variadic", calls_variadic},
    {"calls_indirectly", calls_indirectly},
    {"calls_itself", calls_itself},
    {"never_returns", never_returns},
    {"stores_constant", stores_constant},
    {"stores_global", stores_global},
    {"increments", increments},
    {"computes_floats", computes_floats},
    {"computes_bits", computes_bits},
    {"indexes", indexes},
    {"negates", negates},
};

/// What the first instructions of a side do with the operands that were compared.
struct OperandUses {
  bool reads_through = false;
  bool passes = false;
  bool computes = false;
  bool uses_other = false;
  bool overwrites_other = false;
  const Value* overwritten_with = nullptr;
  const CallBase* last_call = nullptr;
};

void note_uses(const Test& test, const Instruction& instruction, OperandUses& uses) {
  const auto is_subject = [&](const Value* value) { return same_variable(test.subject, value); };
  const auto is_address_of = [](const Value* address, const Value* value) {
    const auto* load = dyn_cast_or_null<LoadInst>(value);
    return load && same_address(load->getPointerOperand(), address);
  };
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    if (is_address_of(store->getPointerOperand(), test.subject))
      uses.overwritten_with = store->getValueOperand();
    uses.overwrites_other |= is_address_of(store->getPointerOperand(), test.other);
  }
  if (const CallBase* call = real_call(instruction)) uses.last_call = call;
  for (const Value* operand : instruction.operands()) {
    uses.uses_other |= same_variable(test.other, operand);
    if (!is_subject(operand)) continue;
    if (isa<CallBase>(instruction))
      uses.passes = true;
    else if (isa<LoadInst, GetElementPtrInst>(instruction))
      uses.reads_through = true;
    else
      uses.computes = true;
  }
}

OperandUses uses_at_start(const Branch& branch, const BasicBlock* block) {
  OperandUses uses;
  int budget = reach::first_instructions;
  while (block) {
    for (const Instruction& instruction : *block) {
      if (is_annotation(instruction)) continue;
      if (--budget < 0) return uses;
      note_uses(branch.test, instruction, uses);
    }
    block = only_way_on(block);
    if (block && branch.function[block].predecessors > 1) break;
  }
  return uses;
}

void add_last_call(const Branch& branch, const CallBase* call, Row& row) {
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  const Callable& callable = branch.module.callable(callee);
  row.add("call_library", callee ? library_kind(*callee) : Library::none);
  row.add("call_arguments", call ? 1 + call->arg_size() : 0);
  row.add("call_numbers", call ? count_if(call->args(), IsaPred<ConstantInt>) : 0);
  row.add("call_result", !call ? 0 : call->getType()->isVoidTy() ? 1 : 2 + !call->use_empty());
  row.add_count("call_size", callable.contents.instructions);
  row.add_count("call_callers", callable.callers.size());
  // A function that is mostly called from tiny blocks of their own tends to report errors.
  const auto callers = ArrayRef(callable.callers).take_front(reach::callers);
  const auto in_side_block = [](const CallBase* other) {
    return other->getParent()->getSinglePredecessor() && only_way_on(other->getParent());
  };
  row.add_share("call_conditional_callers", count_if(callers, in_side_block), callers.size());
  row.add("call_complains",
          callable.contents.has(uses_error_stream) || callable.contents.has(never_returns));
  row.add("call_allocates", callable.contents.has(allocates));
}

}  // namespace

void add_region_features(const Branch& branch, unsigned side, Row& row) {
  const FunctionFacts& function = branch.function;
  const BasicBlock* next = branch.successor(side);
  const BlockFacts& facts = function[next];
  const bool exclusive = function.is_exclusive(branch.block, next);
  const Contents region = exclusive ? facts.dominated : Contents{};
  row.prefix = side_prefix[side];
  row.add_count("predecessors", facts.predecessors);
  row.add_count("block_size", facts.own.instructions);
  row.add_count("block_calls", facts.own.calls);
  row.add_count("dominated_size", facts.dominated.instructions);
  row.add_count("region_size", region.instructions);
  row.add_count("region_calls", region.calls);
  row.add_count("region_loads", region.loads);
  row.add_count("region_stores", region.stores);
  row.add_count("region_branches", region.branches);
  row.add_count("region_loops", region.loops);
  row.add_share("region_share", region.instructions,
                function[&branch.block->getParent()->front()].dominated.instructions);
  // 2 in the successor itself, 1 further down in the region.
  for (const auto& [name, trait] : shown_traits)
    row.add(name, facts.own.has(trait) ? 2 : region.has(trait));

  const OperandUses uses = uses_at_start(branch, next);
  row.add("reads_through_subject", uses.reads_through);
  row.add("passes_subject", uses.passes);
  row.add("computes_with_subject", uses.computes);
  row.add("overwrites_subject", value_class(uses.overwritten_with));
  row.add("uses_other", uses.uses_other);
  row.add("overwrites_other", uses.overwrites_other);
  add_last_call(branch, uses.last_call, row);
}

}  // namespace cyclecast::branch
