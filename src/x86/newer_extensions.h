// Extensions that Zydis 4.0 does not know. Those that cores with models have are decoded here, in
// the same way with every version of Zydis. The others are only named.
#pragma once

#include <span>
#include <string_view>

#include "support/hex.h"

namespace cyclecast::x86 {

/// A VEX instruction is identified by its opcode map, its implied prefix and its opcode.
struct VexOpcode {
  enum Prefix : std::uint8_t { none, x66, xf3, xf2 };
  std::uint8_t map;
  Prefix prefix;
  std::uint8_t opcode;

  bool operator==(const VexOpcode&) const = default;
};

/// Zydis is shown an older instruction with the same operands, the stand-in, in place of this one.
struct NewerInstruction {
  enum Trait : std::uint8_t {
    accumulates = 1 << 0,  ///< It reads its destination.
    sets_w = 1 << 1,
    only_memory = 1 << 2,
    only_registers = 1 << 3,
    only_128 = 1 << 4,
    only_256 = 1 << 5,
  };
  std::string_view mnemonic;
  std::string_view feature;  ///< LLVM's name for it.
  VexOpcode code;
  VexOpcode stand_in;
  unsigned traits = 0;
};

std::span<const NewerInstruction> newer_instructions() noexcept;

/// Returns the newer instruction that `bytes` start with, or null.
const NewerInstruction* find_newer_instruction(ByteView bytes) noexcept;

/// Turns the encoding of `instruction`, at the start of `bytes`, into that of its stand-in.
void write_stand_in(const NewerInstruction& instruction, std::span<std::uint8_t> bytes) noexcept;

/// Returns the extension, of those that are not decoded, in whose opcodes `bytes` lie; or "".
std::string_view unsupported_extension(ByteView bytes) noexcept;

}  // namespace cyclecast::x86
