// Cycles per iteration if only one stage of the front end limited the block. Code that runs from
// the op cache skips the predecoder and the decoders, and other code skips the op cache.
#pragma once

#include <bit>

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// Decides where the instructions come from, once the block's micro-ops are counted.
void choose_supply(Renamed& renamed, const Parameters& core) noexcept;

inline bool needs_first_decoder(const Step& step, const Parameters& core) noexcept {
  return step.micro_ops > 1.5F && core.one_complex_decoder > 0;
}

/// Its jump, if it has one, could not join it there.
inline bool avoids_last_decoder(const x86::Instruction& instruction,
                                const Parameters& core) noexcept {
  return instruction.fusion != x86::fuses_never && instruction.fusion != x86::fuses_or_xor &&
         core.defers_fusible > 0;
}

inline bool needs_microcode(const Step& step, const Parameters& core) noexcept {
  return step.micro_ops > most_decoded_micro_ops && core.one_complex_decoder > 0;
}

inline float microcode_cycles(const Step& step, const Parameters& core) noexcept {
  return core.microcode_switch + step.micro_ops / core.decode_width;
}

/// The op cache holds only a pointer into the microcode, so the switch is a cycle shorter.
inline float microcode_rows(const Step& step, const Parameters& core) noexcept {
  return std::max(core.microcode_switch - 1 + step.micro_ops / most_decoded_micro_ops, 1.0F);
}

inline float op_cache_slots(const x86::Instruction& instruction, const Step& step,
                            const Parameters& core) noexcept {
  return step.micro_ops + core.wide_constant_slots * instruction.has(x86::wide_constants);
}

/// In bytes, or 0 where windows do not matter or it is not known where they end.
inline std::uint64_t op_cache_window_of(const Renamed& renamed, const Parameters& core) noexcept {
  return renamed.has_address ? std::bit_floor(static_cast<unsigned>(core.op_cache_window)) : 0;
}

inline float op_cache_width_of(const Renamed& renamed, const Parameters& core) noexcept {
  // Such an op cache holds instructions, and the loop's jump shares a place with its comparison.
  const bool is_long_loop =
      renamed.mode == Mode::loop && renamed.block.size() - 1 > core.op_cache_width;
  return core.op_cache_width * (is_long_loop ? core.long_loop_share : 1);
}

/// The cycles from a taken jump to the next.
inline float taken_interval(bool closes_loop, const Parameters& core) noexcept {
  return closes_loop || core.inner_taken_branch == 0 ? core.taken_branch : core.inner_taken_branch;
}

/// The cycles that a call and its return take beyond those of two taken jumps.
inline float call_overhead(const Parameters& core) noexcept {
  return std::max(core.call_and_return - 2 * taken_interval(false, core), 0.0F);
}

/// The predecoder finds the instruction ends in one fetch window a cycle, if they are not too many.
float predecode_bound(const Renamed& renamed, const Parameters& core) noexcept;

/// The decoders take a group a cycle, and an instruction of several micro-ops must start a group.
float decode_bound(const Renamed& renamed, const Parameters& core) noexcept;

/// The op cache delivers a row a cycle, and a loop's jump ends a row. A loop that fits the loop
/// buffer does not need it.
float op_cache_bound(const Renamed& renamed, const Parameters& core) noexcept;

/// Each taken branch steers the fetch.
float branch_bound(const Renamed& renamed, const Parameters& core) noexcept;

/// Every micro-op takes a rename slot, even one that never executes.
float rename_bound(const Renamed& renamed, const Parameters& core) noexcept;

}  // namespace cyclecast::cost
