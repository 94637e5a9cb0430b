// Zydis, set up once for 64-bit code.
#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "support/hex.h"
#include "x86/newer_extensions.h"

namespace cyclecast::x86 {

/// Everything that Zydis knows about one instruction.
struct Decoded {
  ZydisDecodedInstruction info;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> storage;
  /// If this is set, Zydis has no name for the instruction, and `info.mnemonic` is invalid.
  const NewerInstruction* newer = nullptr;

  std::string_view mnemonic() const {
    return newer ? newer->mnemonic : ZydisMnemonicGetString(info.mnemonic);
  }
  /// With the hidden ones, such as the flags and push's stack pointer.
  std::span<const ZydisDecodedOperand> operands() const {
    return {storage.data(), info.operand_count};
  }
  std::span<const ZydisDecodedOperand> visible_operands() const {
    return {storage.data(), info.operand_count_visible};
  }
};

/// Decodes the instruction at the start of `bytes`.
ZyanStatus decode_full(ByteView bytes, Decoded& decoded) noexcept;

/// The same without the operands, which is quicker.
ZyanStatus decode_without_operands(ByteView bytes, ZydisDecodedInstruction& info) noexcept;

/// The instruction at the start of `bytes` in Intel syntax, or "(bad)".
std::string disassemble(ByteView bytes, std::uint64_t address = 0);

}  // namespace cyclecast::x86
