#include "x86/zydis.h"

namespace cyclecast::x86 {

const ZydisDecoder& zydis_decoder() noexcept {
  static const ZydisDecoder decoder = [] {
    ZydisDecoder made;
    ZydisDecoderInit(&made, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    // No current CPU has MPX: its encodings run as no-ops.
    ZydisDecoderEnableMode(&made, ZYDIS_DECODER_MODE_MPX, ZYAN_FALSE);
    // Knights Corner is another architecture, in encodings that APX has since taken.
    ZydisDecoderEnableMode(&made, ZYDIS_DECODER_MODE_KNC, ZYAN_FALSE);
    return made;
  }();
  return decoder;
}

ZyanStatus decode_full(ByteView bytes, Decoded& decoded) noexcept {
  if (bytes.empty()) return ZYDIS_STATUS_NO_MORE_DATA;
  const ZyanStatus status = ZydisDecoderDecodeFull(&zydis_decoder(), bytes.data(), bytes.size(),
                                                   &decoded.info, decoded.storage.data());
  // Zydis decodes this encoding of Knights Corner's in any mode.
  const bool is_foreign =
      ZYAN_SUCCESS(status) && decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX;
  return is_foreign ? ZYDIS_STATUS_DECODING_ERROR : status;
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
  return text.data();
}

}  // namespace cyclecast::x86
