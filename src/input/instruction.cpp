#include "input/instruction.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "x86/zydis.h"

namespace cyclecast::input {
namespace {

ZyanStatus decode_without_operands(ByteView bytes, ZydisDecodedInstruction& info) {
  if (bytes.empty()) return ZYDIS_STATUS_NO_MORE_DATA;
  return ZydisDecoderDecodeInstruction(&x86::zydis_decoder(), nullptr, bytes.data(), bytes.size(),
                                       &info);
}

Flow flow_of(const ZydisDecodedInstruction& info) {
  switch (info.mnemonic) {
    case ZYDIS_MNEMONIC_NOP: return Flow::padding;
    case ZYDIS_MNEMONIC_CALL: return Flow::call;
    case ZYDIS_MNEMONIC_JMP: return info.raw.imm[0].is_relative ? Flow::jump : Flow::indirect_jump;
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2: return Flow::stop;
    default:
      if (info.meta.category == ZYDIS_CATEGORY_RET) return Flow::stop;
      return info.raw.imm[0].is_relative ? Flow::branch : Flow::next;
  }
}

/// The extension, unknown to Zydis 4.0, in whose part of the opcode space `bytes` lie; or "".
std::string_view newer_extension(ByteView bytes) {
  constexpr std::string_view prefixes = "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3";
  while (!bytes.empty() && prefixes.find(static_cast<char>(bytes[0])) != std::string_view::npos)
    bytes = bytes.subspan(1);
  if (bytes.size() >= 3 && bytes[0] == 0xd5) return "APX (REX2)";
  if (bytes.size() >= 6 && bytes[0] == 0x62) {
    const bool extended_registers = (bytes[1] & 8) != 0 || (bytes[2] & 4) == 0;
    return (bytes[1] & 7) == 4 || extended_registers ? "APX" : "APX or AVX10.2, if to any";
  }
  if (bytes.size() >= 4 && bytes[0] == 0x0f && bytes[1] == 0x38 && bytes[2] == 0xfc)
    return "RAO-INT";
  if (bytes.size() < 5 || bytes[0] != 0xc4) return "";
  const unsigned opcode = (bytes[1] & 31) << 8 | bytes[3];  // With its map.
  if (opcode >= 0x2e0 && opcode <= 0x2ef) return "CMPccXADD";
  switch (opcode) {
    case 0x2b4:
    case 0x2b5: return "AVX-IFMA";
    case 0x250:
    case 0x251: return "AVX-VNNI-INT8";
    case 0x2d2:
    case 0x2d3: return "AVX-VNNI-INT16";
    case 0x272:
    case 0x2b0:
    case 0x2b1: return "AVX-NE-CONVERT";
    case 0x2cb:
    case 0x2cc:
    case 0x2cd: return "SHA512";
    case 0x2da:
    case 0x3de: return "SM3 or SM4";
    case 0x25c:
    case 0x26c: return "AMX-FP16 or AMX-COMPLEX";
    default: return "";
  }
}

}  // namespace

std::optional<std::uint64_t> Instruction::target(std::uint64_t address) const {
  if (flow != Flow::branch && flow != Flow::jump) return std::nullopt;
  if (displacement_size == 4 && displacement == 0) return std::nullopt;
  return address + length + displacement;
}

std::optional<Instruction> decode(ByteView bytes) {
  ZydisDecodedInstruction info;
  if (ZYAN_FAILED(decode_without_operands(bytes, info))) return std::nullopt;
  Instruction instruction{info.length, flow_of(info)};
  if (info.raw.imm[0].is_relative) {
    instruction.displacement_size = info.raw.imm[0].size / 8;
    instruction.displacement = static_cast<std::int32_t>(info.raw.imm[0].value.s);
  }
  return instruction;
}

std::string why_undecodable(ByteView bytes) {
  ZydisDecodedInstruction info;
  const bool cut_off = decode_without_operands(bytes, info) == ZYDIS_STATUS_NO_MORE_DATA;
  const std::string shown = to_hex(bytes.first(std::min<std::size_t>(bytes.size(), 15)));
  if (cut_off) return fmt::format("the instruction {} is cut off", shown);
  if (const std::string_view extension = newer_extension(bytes); !extension.empty())
    return fmt::format(
        "the instruction at the start of {} belongs to {}: extensions newer than "
        "the decoder, Zydis 4.0, are not supported",
        shown, extension);
  return fmt::format("invalid instruction: no x86-64 instruction starts with {}", shown);
}

std::size_t padding_length(ByteView bytes) {
  std::size_t offset = 0;
  while (offset < bytes.size()) {
    if (bytes[offset] == 0xcc) {
      ++offset;
      continue;
    }
    const auto instruction = decode(bytes.subspan(offset));
    if (!instruction || instruction->flow != Flow::padding) break;
    offset += instruction->length;
  }
  const bool zeros =
      std::ranges::all_of(bytes.subspan(offset), [](auto byte) { return byte == 0; });
  return zeros ? bytes.size() : offset;
}

std::size_t valid_length(ByteView bytes) {
  std::size_t offset = 0;
  while (const auto instruction = decode(bytes.subspan(offset))) offset += instruction->length;
  return offset;
}

}  // namespace cyclecast::input
