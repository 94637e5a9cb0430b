#include "x86/zydis.h"

#include <algorithm>

namespace cyclecast::x86 {
namespace {

const ZydisDecoder& zydis_decoder() noexcept {
  static const ZydisDecoder decoder = [] {
    ZydisDecoder made;
    ZydisDecoderInit(&made, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    // No current CPU has MPX: its encodings run as no-ops.
    ZydisDecoderEnableMode(&made, ZYDIS_DECODER_MODE_MPX, ZYAN_FALSE);
    // Knights Corner is another architecture, in encodings that APX has since taken.
    ZydisDecoderEnableMode(&made, ZYDIS_DECODER_MODE_KNC, ZYAN_FALSE);
    // Zydis 4.1 calls the next mode IPREFETCH, and 4.0 ignores it. Its hints stay no-ops in both.
    ZydisDecoderEnableMode(&made, static_cast<ZydisDecoderMode>(ZYDIS_DECODER_MODE_CLDEMOTE + 1),
                           ZYAN_FALSE);
    return made;
  }();
  return decoder;
}

/// Zydis decodes this encoding of Knights Corner's in any mode.
ZyanStatus unless_foreign(ZyanStatus status, const ZydisDecodedInstruction& info) {
  const bool is_foreign = ZYAN_SUCCESS(status) && info.encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX;
  return is_foreign ? ZYDIS_STATUS_DECODING_ERROR : status;
}

ZyanStatus decode_stand_in(ByteView bytes, Decoded& decoded) {
  std::array<std::uint8_t, 2 * ZYDIS_MAX_INSTRUCTION_LENGTH> copy{};
  const std::span stand_in = std::span(copy).first(std::min(bytes.size(), copy.size()));
  std::copy_n(bytes.begin(), stand_in.size(), stand_in.begin());
  write_stand_in(*decoded.newer, stand_in);
  const ZyanStatus status = ZydisDecoderDecodeFull(
      &zydis_decoder(), stand_in.data(), stand_in.size(), &decoded.info, decoded.storage.data());
  decoded.info.opcode = decoded.newer->code.opcode;
  decoded.info.mnemonic = ZYDIS_MNEMONIC_INVALID;
  if (decoded.newer->traits & NewerInstruction::accumulates)
    decoded.storage[0].actions |= ZYDIS_OPERAND_ACTION_READ;
  return status;
}

const NewerInstruction* newer_at(ByteView bytes) {
  return find_newer_instruction(
      bytes.first(std::min<std::size_t>(bytes.size(), ZYDIS_MAX_INSTRUCTION_LENGTH)));
}

}  // namespace

ZyanStatus decode_full(ByteView bytes, Decoded& decoded) noexcept {
  if (bytes.empty()) return ZYDIS_STATUS_NO_MORE_DATA;
  decoded.newer = newer_at(bytes);
  if (decoded.newer) return decode_stand_in(bytes, decoded);
  const ZyanStatus status = ZydisDecoderDecodeFull(&zydis_decoder(), bytes.data(), bytes.size(),
                                                   &decoded.info, decoded.storage.data());
  return unless_foreign(status, decoded.info);
}

ZyanStatus decode_without_operands(ByteView bytes, ZydisDecodedInstruction& info) noexcept {
  if (bytes.empty()) return ZYDIS_STATUS_NO_MORE_DATA;
  if (newer_at(bytes)) {
    Decoded decoded;
    const ZyanStatus status = decode_full(bytes, decoded);
    info = decoded.info;
    return status;
  }
  const ZyanStatus status =
      ZydisDecoderDecodeInstruction(&zydis_decoder(), nullptr, bytes.data(), bytes.size(), &info);
  return unless_foreign(status, info);
}

std::string disassemble(ByteView bytes, std::uint64_t address) {
  Decoded decoded;
  if (ZYAN_FAILED(decode_full(bytes, decoded))) return "(bad)";
  ZydisFormatter formatter;
  ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  for (const auto padding : {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                             ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING})
    ZydisFormatterSetProperty(&formatter, padding, ZYDIS_PADDING_DISABLED);
  std::array<char, 256> text{};
  ZydisFormatterFormatInstruction(&formatter, &decoded.info, decoded.storage.data(),
                                  decoded.info.operand_count_visible, text.data(), text.size(),
                                  address, nullptr);
  if (!decoded.newer) return text.data();
  const std::string_view invalid = text.data();
  return std::string(decoded.mnemonic()).append(invalid.substr(invalid.find(' ')));
}

}  // namespace cyclecast::x86
