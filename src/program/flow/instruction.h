// A decoded instruction, and where control goes after it.
#pragma once

#include <cyclecast/types.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "support/hex.h"
#include "x86/instruction.h"

namespace cyclecast::flow {

enum class Control : std::uint8_t {
  next,
  padding,  ///< It is a no-op, such as assemblers align code with.
  call,
  branch,  ///< It is a conditional jump.
  jump,
  indirect_jump,
  stop,  ///< It is a return or a trap.
};

struct Instruction {
  std::uint8_t length;
  Control control;
  std::uint8_t displacement_size = 0;  ///< It ends in this many bytes of a relative target.
  std::int32_t displacement = 0;
  x86::Instruction operation;  ///< This is what the cost models take.

  bool falls_through() const { return control <= Control::branch; }
  bool ends_block() const { return control >= Control::branch; }
  /// Returns where it jumps to if it starts at `address`. A 32-bit displacement of zero is a hole
  /// for the linker to fill, so such a jump goes to nowhere known.
  std::optional<std::uint64_t> target(std::uint64_t address) const;
};

/// Returns what to say of a block of more than max_block_instructions.
std::string block_too_long();

/// Returns the instruction at the start of `bytes`, if it is whole and valid.
std::optional<Instruction> decode(ByteView bytes);

/// Returns why `decode` refuses `bytes`: they are cut off, invalid, or of too new an extension.
std::string why_undecodable(ByteView bytes);

/// Returns how many of the first bytes are no-ops, int3 or, right to the end, zeros.
std::size_t padding_length(ByteView bytes);

/// Returns the offset of the first instruction that `decode` refuses, or the size if there is none.
std::size_t valid_length(ByteView bytes);

}  // namespace cyclecast::flow
