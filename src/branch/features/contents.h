// What a stretch of code holds: a block, all that an edge dominates, or a function.
#pragma once

#include <llvm/IR/Instructions.h>

#include <cstdint>

namespace cyclecast::branch {

enum Trait : std::uint32_t {
  allocates_stack = 1 << 0,
  allocates = 1 << 1,
  releases = 1 << 2,
  copies = 1 << 3,
  prints = 1 << 4,
  uses_error_stream = 1 << 5,
  uses_error_number = 1 << 6,
  passes_text = 1 << 7,
  passes_error_text = 1 << 8,  ///< Such as "cannot open".
  calls_variadic = 1 << 9,
  calls_indirectly = 1 << 10,
  calls_itself = 1 << 11,
  calls_cold = 1 << 12,
  never_returns = 1 << 13,
  stores_constant = 1 << 14,
  stores_global = 1 << 15,
  increments = 1 << 16,
  computes_floats = 1 << 17,
  computes_bits = 1 << 18,
  indexes = 1 << 19,
  negates = 1 << 20,
};

struct Contents {
  std::uint32_t traits = 0;
  unsigned instructions = 0;
  unsigned calls = 0;
  unsigned loads = 0;
  unsigned stores = 0;
  unsigned branches = 0;
  unsigned loops = 0;

  bool has(Trait trait) const { return traits & trait; }
  Contents& operator+=(const Contents& other);
};

/// Debug information, lifetime markers and the like, which no feature may see.
bool is_annotation(const llvm::Instruction& instruction);

/// The instruction as a call that is not an intrinsic, or null.
const llvm::CallBase* real_call(const llvm::Value& value);

/// The block's own instructions. It counts no loop.
Contents contents_of(const llvm::BasicBlock& block);

}  // namespace cyclecast::branch
