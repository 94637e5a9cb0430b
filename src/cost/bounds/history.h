// Costs that depend on which instruction last wrote a register.
#pragma once

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// Charges for catching up with the stack engine and for shifts by a count that the renamer
/// computed, and speeds up loads that chase a pointer. The rest of `renamed` must be filled.
void apply_history(Renamed& renamed, const CpuModel& cpu) noexcept;

/// For shlx and its like.
inline x86::Location count_of_shift(const x86::Instruction& shift) noexcept {
  return shift.operands.sources[shift.has(x86::loads) ? 0 : 1];
}

constexpr bool mixes_sse_with_avx(unsigned vector_uses) noexcept {
  return (vector_uses & x86::legacy_sse) && (vector_uses & x86::dirties_upper);
}

}  // namespace cyclecast::cost
