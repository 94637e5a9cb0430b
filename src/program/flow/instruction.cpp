#include "flow/instruction.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "x86/newer_extensions.h"
#include "x86/zydis.h"

namespace cyclecast::flow {
namespace {

ZyanStatus decode_without_operands(ByteView bytes, ZydisDecodedInstruction& info) {
  if (bytes.empty()) return ZYDIS_STATUS_NO_MORE_DATA;
  return ZydisDecoderDecodeInstruction(&x86::zydis_decoder(), nullptr, bytes.data(), bytes.size(),
                                       &info);
}

Control control_of(const ZydisDecodedInstruction& info) {
  switch (info.mnemonic) {
    case ZYDIS_MNEMONIC_NOP: return Control::padding;
    case ZYDIS_MNEMONIC_CALL: return Control::call;
    case ZYDIS_MNEMONIC_JMP:
      return info.raw.imm[0].is_relative ? Control::jump : Control::indirect_jump;
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2: return Control::stop;
    default:
      if (info.meta.category == ZYDIS_CATEGORY_RET) return Control::stop;
      return info.raw.imm[0].is_relative ? Control::branch : Control::next;
  }
}

}  // namespace

std::optional<std::uint64_t> Instruction::target(std::uint64_t address) const {
  if (control != Control::branch && control != Control::jump) return std::nullopt;
  if (displacement_size == 4 && displacement == 0) return std::nullopt;
  return address + length + displacement;
}

std::string block_too_long() {
  return fmt::format("the block is over the limit of {} instructions", max_block_instructions);
}

std::optional<Instruction> decode(ByteView bytes) {
  ZydisDecodedInstruction info;
  if (ZYAN_FAILED(decode_without_operands(bytes, info))) return std::nullopt;
  Instruction instruction{info.length, control_of(info)};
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
  if (const std::string_view extension = x86::newer_extension(bytes); !extension.empty())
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
    if (!instruction || instruction->control != Control::padding) break;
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

}  // namespace cyclecast::flow
