#include "x86/newer_extensions.h"

namespace cyclecast::x86 {

std::string_view newer_extension(ByteView bytes) noexcept {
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

}  // namespace cyclecast::x86
