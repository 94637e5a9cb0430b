#include "branch/features/groups.h"
#include "branch/features/library.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

/// How the test would go on each value that its subject is seen to get: from the arms of a merge,
/// the stores to its variable, the arguments of its callers or the returns of its callee.
struct Ballot {
  const Branch& branch;
  int budget = reach::polled_values;
  unsigned for_true = 0, for_false = 0, unknown = 0;
  SmallPtrSet<const Value*, 16> seen;

  void poll(const Value* value, int depth) {
    value = without_casts(value);
    if (--budget < 0 || isa<UndefValue>(value)) return;
    if (const std::optional<bool> outcome = branch.test.outcome_for(value)) {
      ++(*outcome ? for_true : for_false);
      return;
    }
    if (!seen.insert(value).second) return;
    const SmallVector<const Value*> sources = depth > 0 ? sources_of(value) : decltype(sources){};
    unknown += sources.empty();
    for (const Value* source : sources) poll(source, depth - 1);
  }

  SmallVector<const Value*> sources_of(const Value* value) const {
    constexpr std::size_t most = 16;
    SmallVector<const Value*> sources;
    if (const auto* merge = dyn_cast<PHINode>(value)) {
      append_range(sources, ArrayRef(merge->op_begin(), merge->op_end()).take_front(most));
    } else if (const auto* choice = dyn_cast<SelectInst>(value)) {
      sources = {choice->getTrueValue(), choice->getFalseValue()};
    } else if (const auto* call = dyn_cast<CallBase>(value)) {
      append_range(sources, branch.module.callable(call->getCalledFunction()).results);
    } else if (const auto* argument = dyn_cast<Argument>(value)) {
      const Callable& callable = branch.module.callable(argument->getParent());
      for (const CallBase* caller : ArrayRef(callable.callers).take_front(most))
        sources.push_back(caller->getArgOperand(argument->getArgNo()));
    } else {
      append_range(sources, ArrayRef(branch.module.place_read_by(value).stored).take_front(most));
    }
    return sources;
  }
};

/// 0 unknown, 1 false, 2 true.
int outcome_class(const Test& test, const Value* value) {
  const std::optional<bool> outcome = value ? test.outcome_for(value) : std::nullopt;
  return outcome ? 1 + *outcome : 0;
}

/// The subject's first value: its global's initializer, or what it enters its loop with.
const Value* initial_value(const Branch& branch, const Value* value) {
  if (const auto* merge = dyn_cast_or_null<PHINode>(value);
      merge && merge->getFunction() == branch.block->getParent()) {
    for (const BasicBlock* from : merge->blocks())
      if (branch.function.enters_loop(from, merge->getParent()))
        return merge->getIncomingValueForBlock(from);
  }
  const auto* load = dyn_cast_or_null<LoadInst>(value);
  const auto* global = load ? dyn_cast<GlobalVariable>(load->getPointerOperand()) : nullptr;
  return global && global->hasInitializer() ? global->getInitializer() : nullptr;
}

/// 0 none, 1 down, 2 up by one, 3 up by more, 4 follows a pointer, 5 changes in another way.
int step_class(const Branch& branch, const Value* value) {
  if (isa_and_nonnull<BinaryOperator, GetElementPtrInst>(value)) value = source_of(value);
  const auto* merge = dyn_cast_or_null<PHINode>(value);
  if (!merge || merge->getFunction() != branch.block->getParent()) return 0;
  for (const BasicBlock* from : merge->blocks()) {
    if (!branch.function.is_back_edge(from, merge->getParent())) continue;
    const Value* next = without_casts(merge->getIncomingValueForBlock(from));
    if (isa<LoadInst>(next)) return 4;
    const Origin origin = origin_of(next);
    if (origin == Origin::difference) return 1;
    if (origin != Origin::sum && origin != Origin::offset) return 5;
    const auto step = as_integer(cast<User>(next)->operands().end()[-1]).value_or(2);
    return step < 0 ? 1 : 2 + (step > 1);
  }
  return 0;
}

/// 0 outside loops, 1 computed before the loop, 2 read in it from a fixed address, 3 varying.
int variance_class(const Branch& branch, const Value* value) {
  if (!branch.loop || !value || branch.test.wrapper) return 0;
  for (int depth = 0; depth < reach::address_depth; ++depth) {
    if (branch.loop->isLoopInvariant(value)) return depth == 0 ? 1 : 2;
    const Origin origin = origin_of(value);
    if (origin < Origin::global || origin > Origin::pointee) break;
    value = source_of(value);
  }
  return 3;
}

void add_operand(const Branch& branch, const Value* value, Row& row) {
  const Place& place = branch.module.place_read_by(value);
  const auto* computed = dyn_cast_or_null<BinaryOperator>(value);
  row.add("origin", origin_of(value));
  row.add("source", origin_of(source_of(value)));
  row.add("type", value ? type_class(value->getType()) : 0);
  row.add("second_operand", value_class(computed ? computed->getOperand(1) : nullptr));
  row.add("step", step_class(branch, value));
  row.add("variance", variance_class(branch, value));
  row.add("initial_value", value_class(initial_value(branch, value)));
  row.add_count("uses", value && !isa<Constant>(value) ? branch.function.use_count(*value) : 0);
  row.add_count("place_loads", place.loads);
  row.add_count("place_stores", place.stored.size());
  row.add_share("place_tests", place.tests, place.loads);
  row.add_share("place_increments", place.increments, place.stored.size());
}

void add_tested_call(const Branch& branch, Row& row) {
  const Test& test = branch.test;
  const CallBase* call = test.wrapper ? test.wrapper : real_call(*test.subject);
  // The macros of <ctype.h> and errno read through what a call returns.
  const Value* source = test.subject;
  for (int depth = 0; depth < 2 && !call && isa<LoadInst>(source); ++depth) {
    source = source_of(source);
    call = real_call(*source);
  }
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  const Callable& callable = branch.module.callable(callee);
  row.prefix = "call_";
  row.add("is_wrapper", test.wrapper != nullptr);
  row.add("library", callee ? library_kind(*callee) : Library::none);
  row.add("arguments", call ? 1 + call->arg_size() : 0);
  row.add("passes_text", call && any_of(call->args(), IsaPred<GlobalVariable>));
  row.add("passes_local", call && any_of(call->args(), IsaPred<AllocaInst>));
  row.add("passes_number", call && any_of(call->args(), IsaPred<ConstantInt>));
  row.add("is_just_before", call && call->getParent() == branch.block);
  row.add_count("size", callable.contents.instructions);
  row.add_count("stores", callable.contents.stores);
  row.add_count("calls", callable.contents.calls);
  row.add_count("callers", callable.callers.size());
  row.add("allocates", callable.contents.has(allocates));
  row.add("reports_errors", callable.contents.has(passes_error_text));
}

void add_comparison(const Test& test, Row& row) {
  const std::int64_t constant = test.constant.value_or(0);
  const std::uint64_t magnitude =
      constant < 0 ? 0 - static_cast<std::uint64_t>(constant) : constant;
  row.prefix = "test_";
  row.add("relation", relation_rank(test.predicate));
  row.add("is_unsigned", CmpInst::isUnsigned(test.predicate));
  // A feature is one byte, in which 0 stands for none.
  constexpr int last_ascii = 127, widest_exponent = 31;
  row.add("is_negated", test.negated);
  row.add("type", type_class(test.type));
  row.add("constant", value_class(test.other));
  row.add_count("magnitude", magnitude);
  row.add("character", constant <= last_ascii ? constant : 0);
  row.add("is_round", magnitude > 2 && (isPowerOf2_64(magnitude) || isMask_64(magnitude)));
  row.add("mask_bits", std::popcount<std::uint64_t>(test.mask.value_or(0)));
  row.add("mask_width", std::bit_width<std::uint64_t>(test.mask.value_or(0)));
  const auto* real = dyn_cast_or_null<ConstantFP>(test.other);
  row.add("exponent",
          real && real->getValue().isFiniteNonZero()
              ? widest_exponent + 1 +
                    std::clamp(ilogb(real->getValue()), -widest_exponent, widest_exponent)
              : 0);
  row.add("outcome_for_zero", outcome_class(test, ConstantInt::getFalse(test.type->getContext())));
}

}  // namespace

void add_condition_features(const Branch& branch, Row& row) {
  const Test& test = branch.test;
  add_comparison(test, row);
  Ballot ballot{branch};
  ballot.poll(test.subject, reach::polled_depth);
  row.add("initial_outcome", outcome_class(test, initial_value(branch, test.subject)));
  row.add_count("values_true", ballot.for_true);
  row.add_count("values_false", ballot.for_false);
  row.add_count("values_unknown", ballot.unknown);
  row.add_share("values_true_share", ballot.for_true, ballot.for_true + ballot.for_false);
  const auto* argument = dyn_cast<Argument>(test.subject);
  row.add("argument_number", argument ? 1 + argument->getArgNo() : 0);
  row.add("second_source", origin_of(source_of(source_of(test.subject))));
  row.add("operands_share_source", same_variable(source_of(test.subject), source_of(test.other)));
  row.add("operands_share_place", branch.module.place_read_by(test.subject).loads > 0 &&
                                      &branch.module.place_read_by(test.subject) ==
                                          &branch.module.place_read_by(test.other));
  row.prefix = "subject_";
  add_operand(branch, test.subject, row);
  row.prefix = "other_";
  add_operand(branch, test.other, row);
  add_tested_call(branch, row);
}

}  // namespace cyclecast::branch
