// The tests check each row of the table against LLVM's assembler.
#include "x86/newer_extensions.h"

#include <algorithm>

namespace cyclecast::x86 {
namespace {

using enum VexOpcode::Prefix;
using enum NewerInstruction::Trait;

// The stand-ins, by their operands.
constexpr VexOpcode three_vectors = {2, x66, 0x40};       // vpmulld
constexpr VexOpcode three_and_constant = {3, x66, 0x0f};  // vpalignr
constexpr VexOpcode two_and_half = {1, x66, 0xf2};        // vpslld ymm, ymm, xmm
constexpr VexOpcode two_vectors = {1, none, 0x5b};        // vcvtdq2ps
constexpr VexOpcode widening = {1, xf3, 0xe6};            // vcvtdq2pd ymm, xmm
constexpr VexOpcode narrowing = {1, x66, 0x5a};           // vcvtpd2ps xmm, ymm
constexpr VexOpcode from_one_word = {2, x66, 0x79};       // vpbroadcastw

constexpr unsigned sha512_traits = accumulates | only_registers | only_256;

constexpr NewerInstruction newer_table[] = {
    {"vpmadd52luq", "avxifma", {2, x66, 0xb4}, three_vectors, accumulates | sets_w},
    {"vpmadd52huq", "avxifma", {2, x66, 0xb5}, three_vectors, accumulates | sets_w},
    {"vpdpbssd", "avxvnniint8", {2, xf2, 0x50}, three_vectors, accumulates},
    {"vpdpbssds", "avxvnniint8", {2, xf2, 0x51}, three_vectors, accumulates},
    {"vpdpbsud", "avxvnniint8", {2, xf3, 0x50}, three_vectors, accumulates},
    {"vpdpbsuds", "avxvnniint8", {2, xf3, 0x51}, three_vectors, accumulates},
    {"vpdpbuud", "avxvnniint8", {2, none, 0x50}, three_vectors, accumulates},
    {"vpdpbuuds", "avxvnniint8", {2, none, 0x51}, three_vectors, accumulates},
    {"vpdpwsud", "avxvnniint16", {2, xf3, 0xd2}, three_vectors, accumulates},
    {"vpdpwsuds", "avxvnniint16", {2, xf3, 0xd3}, three_vectors, accumulates},
    {"vpdpwusd", "avxvnniint16", {2, x66, 0xd2}, three_vectors, accumulates},
    {"vpdpwusds", "avxvnniint16", {2, x66, 0xd3}, three_vectors, accumulates},
    {"vpdpwuud", "avxvnniint16", {2, none, 0xd2}, three_vectors, accumulates},
    {"vpdpwuuds", "avxvnniint16", {2, none, 0xd3}, three_vectors, accumulates},
    {"vbcstnebf162ps", "avxneconvert", {2, xf3, 0xb1}, from_one_word, only_memory},
    {"vbcstnesh2ps", "avxneconvert", {2, x66, 0xb1}, from_one_word, only_memory},
    {"vcvtneebf162ps", "avxneconvert", {2, xf3, 0xb0}, two_vectors, only_memory},
    {"vcvtneeph2ps", "avxneconvert", {2, x66, 0xb0}, two_vectors, only_memory},
    {"vcvtneobf162ps", "avxneconvert", {2, xf2, 0xb0}, two_vectors, only_memory},
    {"vcvtneoph2ps", "avxneconvert", {2, none, 0xb0}, two_vectors, only_memory},
    {"vcvtneps2bf16", "avxneconvert", {2, xf3, 0x72}, narrowing},
    {"vsha512rnds2", "sha512", {2, xf2, 0xcb}, two_and_half, sha512_traits},
    {"vsha512msg1", "sha512", {2, xf2, 0xcc}, widening, sha512_traits},
    {"vsha512msg2", "sha512", {2, xf2, 0xcd}, two_vectors, sha512_traits},
    {"vsm3msg1", "sm3", {2, none, 0xda}, three_vectors, accumulates | only_128},
    {"vsm3msg2", "sm3", {2, x66, 0xda}, three_vectors, accumulates | only_128},
    {"vsm3rnds2", "sm3", {3, x66, 0xde}, three_and_constant, accumulates | only_128},
    {"vsm4key4", "sm4", {2, xf3, 0xda}, three_vectors},
    {"vsm4rnds4", "sm4", {2, xf2, 0xda}, three_vectors},
};

// A three-byte VEX prefix is c4, then RXBmmmmm with the map, then WvvvvLpp with the implied prefix.
constexpr std::uint8_t vex3 = 0xc4, map_bits = 0x1f, w_bit = 0x80, l_bit = 4, prefix_bits = 3;

bool is_among(std::string_view set, std::uint8_t byte) {
  return set.find(static_cast<char>(byte)) != std::string_view::npos;
}

ByteView without_legacy_prefixes(ByteView bytes) {
  while (!bytes.empty() && is_among("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", bytes[0]))
    bytes = bytes.subspan(1);
  return bytes;
}

/// APX has map 4, two bits for more registers, and EVEX forms of BMI, kmov and CMPccXADD.
std::string_view evex_extension(ByteView bytes) {
  const unsigned map = bytes[1] & 7;
  const std::uint8_t opcode = bytes[4];
  const bool has_more_registers = (bytes[1] & 8) != 0 || (bytes[2] & 4) == 0;
  if (map == 0 || map == 7) return "";
  if (map == 4 || has_more_registers || (map == 1 && opcode >= 0x90 && opcode <= 0x93) ||
      (map >= 2 && map <= 3 && opcode >= 0xe0))
    return "APX";
  constexpr std::string_view avx10_opcodes[] = {
      "\x2e\x2f\x7e\xd6", "\x50\x51\x52\x67\x74\xd2\xd3\xda", "\x08\x26\x42\x52\x53\x56\x66\xc2"};
  return map > 4 || is_among(avx10_opcodes[map - 1], opcode) ? "AVX10.2" : "";
}

}  // namespace

std::span<const NewerInstruction> newer_instructions() noexcept { return newer_table; }

const NewerInstruction* find_newer_instruction(ByteView bytes) noexcept {
  bytes = without_legacy_prefixes(bytes);
  if (bytes.size() < 4 || bytes[0] != vex3) return nullptr;
  const VexOpcode code = {static_cast<std::uint8_t>(bytes[1] & map_bits),
                          static_cast<VexOpcode::Prefix>(bytes[2] & prefix_bits), bytes[3]};
  const NewerInstruction* found = std::ranges::find(newer_table, code, &NewerInstruction::code);
  if (found == std::end(newer_table)) return nullptr;
  unsigned ruled_out = (bytes[2] & l_bit) != 0 ? only_128 : only_256;
  if (bytes.size() > 4) ruled_out |= bytes[4] >= 0xc0 ? only_memory : only_registers;
  const bool has_right_w = ((bytes[2] & w_bit) != 0) == ((found->traits & sets_w) != 0);
  return has_right_w && (found->traits & ruled_out) == 0 ? found : nullptr;
}

void write_stand_in(const NewerInstruction& instruction, std::span<std::uint8_t> bytes) noexcept {
  const std::span<std::uint8_t> vex = bytes.last(without_legacy_prefixes(bytes).size());
  vex[1] = (vex[1] & ~map_bits) | instruction.stand_in.map;
  vex[2] = (vex[2] & ~(w_bit | prefix_bits)) | instruction.stand_in.prefix;
  vex[3] = instruction.stand_in.opcode;
}

std::string_view unsupported_extension(ByteView bytes) noexcept {
  bytes = without_legacy_prefixes(bytes);
  if (bytes.size() >= 3 && bytes[0] == 0xd5) return "APX";
  if (bytes.size() >= 6 && bytes[0] == 0x62) return evex_extension(bytes);
  if (!bytes.empty() && (bytes[0] & 0xf0) == 0x40) bytes = bytes.subspan(1);  // REX
  if (bytes.size() >= 4 && bytes[0] == 0x0f && bytes[1] == 0x38 && bytes[2] == 0xfc)
    return "RAO-INT";
  if (bytes.size() < 5 || bytes[0] != vex3 || (bytes[1] & map_bits) != 2) return "";
  if ((bytes[3] & 0xf0) == 0xe0) return "CMPccXADD";
  return bytes[3] == 0x5c || bytes[3] == 0x6c ? "AMX-FP16 or AMX-COMPLEX" : "";
}

}  // namespace cyclecast::x86
