#pragma once

#include "x86/instruction.h"
#include "x86/zydis.h"

namespace cyclecast::x86 {

/// Reduces Zydis's account of an instruction to what the cost models need.
Instruction describe(const Decoded& decoded, FormId form) noexcept;

/// By how many places the instruction lowers the top of the x87 stack; negative for pops.
int x87_pushes(const Decoded& decoded) noexcept;

/// The value of the `size` bytes of a displacement or an immediate.
inline std::int64_t sign_extend(std::uint64_t bits, unsigned size) noexcept {
  return size == 0 ? 0 : static_cast<std::int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size);
}

}  // namespace cyclecast::x86
