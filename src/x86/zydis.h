// Zydis, set up once for 64-bit code.
#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "support/hex.h"

namespace cyclecast::x86 {

/// Everything that Zydis knows about one instruction.
struct Decoded {
  ZydisDecodedInstruction info;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> storage;

  /// With the hidden ones, such as the flags and push's stack pointer.
  std::span<const ZydisDecodedOperand> operands() const {
    return {storage.data(), info.operand_count};
  }
  std::span<const ZydisDecodedOperand> visible_operands() const {
    return {storage.data(), info.operand_count_visible};
  }
};

const ZydisDecoder& zydis_decoder() noexcept;

/// Decodes the instruction at the start of `bytes`.
ZyanStatus decode_full(ByteView bytes, Decoded& decoded) noexcept;

/// The instruction at the start of `bytes` in Intel syntax, or "(bad)".
std::string disassemble(ByteView bytes, std::uint64_t address = 0);

}  // namespace cyclecast::x86
