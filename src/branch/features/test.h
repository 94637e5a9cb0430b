// A branch's condition as a comparison, with casts, negations and small wrappers seen through.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>

namespace cyclecast::branch {

struct Test {
  llvm::CmpInst::Predicate predicate;  ///< A bare truth value is compared as `!= 0`.
  const llvm::Value* subject;          ///< The first operand, without casts and mask.
  const llvm::Value* other = nullptr;  ///< The second operand, without casts.
  std::optional<std::int64_t> constant;
  std::optional<std::int64_t> mask;  ///< The subject is and-ed with this.
  llvm::Type* type;                  ///< As compared.
  bool negated = false;              ///< The predicate is the inverse of the comparison's own.
  /// The call whose result is tested, if the comparison was found inside its callee, as with
  /// `a != b` on iterators. `subject` and `other` then belong to another function.
  const llvm::CallBase* wrapper = nullptr;

  /// The outcome if the subject had that value, where it can be told.
  std::optional<bool> outcome_for(const llvm::Value* value) const;
};

Test test_of(const llvm::Value* condition);

const llvm::Value* without_casts(const llvm::Value* value);

/// Integers, and null as 0.
std::optional<std::int64_t> as_integer(const llvm::Value* value);

/// Where a value comes from. Models store these numbers: add at the end.
enum class Origin : std::uint8_t {
  none,
  constant,
  address_of_global,
  argument,
  global,
  local,
  field,
  pointee,
  element,
  table_entry,
  merge,
  choice,
  sum,
  difference,
  offset,
  product,
  quotient,
  remainder,
  shift,
  conjunction,
  other_bits,
  comparison,
  intrinsic,
  defined_call,
  external_call,
  indirect_call,
  other,
};

/// `value` may be null.
Origin origin_of(const llvm::Value* value);

/// The value that this one is chiefly made from, such as a load's base pointer, or null.
const llvm::Value* source_of(const llvm::Value* value);

}  // namespace cyclecast::branch
