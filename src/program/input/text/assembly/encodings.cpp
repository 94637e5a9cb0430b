// Each rewrite below turns an encoding into another of the same instruction. A breadth-first search
// combines them until the length fits. They are kept few, because an instruction that could have
// any length would hide a line that is missing after it.
#include "program/input/text/assembly/encodings.h"

#include <algorithm>

#include "x86/zydis.h"

namespace cyclecast::input {
namespace {

/// These are an instruction's bytes and their decoding. A rewrite returns false if it does not
/// apply.
struct Encoding {
  Bytes bytes;
  x86::Decoded decoded;

  const ZydisDecodedInstruction& info() const { return decoded.info; }
  bool is_one_byte_opcode() const {
    return info().encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
           info().opcode_map == ZYDIS_OPCODE_MAP_DEFAULT;
  }
  bool has(ZydisInstructionAttributes attribute) const {
    return (info().attributes & attribute) != 0;
  }
  /// This is only for an opcode of one byte.
  std::size_t opcode_offset() const { return info().raw.prefix_count; }

  /// Writes `value` in `size` bytes, in place of `old_size` bytes at `offset`.
  void resize_field(std::size_t offset, std::size_t old_size, std::size_t size,
                    std::int64_t value) {
    bytes.insert(bytes.begin() + offset, size - old_size, 0);
    for (std::size_t byte = 0; byte < size; ++byte) bytes[offset + byte] = value >> 8 * byte;
  }
};

/// A field is padded where it is filled in later: a relocation is 0, and a thread-local offset is
/// negative. HotSpot also patches its frame's size, and checks of its thread, which is in r15.
bool may_be_padded(const Encoding& encoding, std::int64_t value) {
  ZydisRegister base = ZYDIS_REGISTER_NONE;
  for (const ZydisDecodedOperand& operand : encoding.decoded.visible_operands())
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) base = operand.mem.base;
  const ZydisDecodedOperand& first = encoding.decoded.storage[0];
  if (first.type == ZYDIS_OPERAND_TYPE_REGISTER && first.reg.value == ZYDIS_REGISTER_RSP)
    return true;
  return value == 0 || base == ZYDIS_REGISTER_R15 ||
         encoding.info().mnemonic == ZYDIS_MNEMONIC_PUSH ||
         (value < 0 && base != ZYDIS_REGISTER_RBP && base != ZYDIS_REGISTER_RSP);
}

bool pad_displacement(Encoding& encoding) {
  const auto& raw = encoding.info().raw;
  if (!encoding.has(ZYDIS_ATTRIB_HAS_MODRM) || raw.modrm.mod >= 2 || raw.disp.size == 32)
    return false;
  const bool is_scaled = encoding.info().encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX;
  if (!may_be_padded(encoding, raw.disp.value) || (is_scaled && raw.disp.value != 0)) return false;
  const std::size_t offset = raw.modrm.offset + 1 + encoding.has(ZYDIS_ATTRIB_HAS_SIB);
  encoding.bytes[raw.modrm.offset] += 0x40;
  encoding.resize_field(offset, raw.modrm.mod, raw.modrm.mod == 0 ? 1 : 4, raw.disp.value);
  return true;
}

bool pad_immediate(Encoding& encoding) {
  const std::uint8_t opcode = encoding.info().opcode;
  const auto& immediate = encoding.info().raw.imm[0];
  if (!encoding.is_one_byte_opcode() || (opcode != 0x83 && opcode != 0x6b && opcode != 0x6a) ||
      !may_be_padded(encoding, immediate.value.s))
    return false;
  encoding.bytes[encoding.opcode_offset()] -= 2;
  encoding.resize_field(immediate.offset, 1, encoding.info().operand_width == 16 ? 2 : 4,
                        immediate.value.s);
  return true;
}

/// Arithmetic on the accumulator has a short form, which this takes or undoes.
bool switch_accumulator_form(Encoding& encoding) {
  if (!encoding.is_one_byte_opcode()) return false;
  const std::uint8_t opcode = encoding.info().opcode;
  const auto at = encoding.bytes.begin() + encoding.opcode_offset();
  const auto& raw = encoding.info().raw;
  if (opcode == 0x81 && raw.modrm.mod == 3 && raw.modrm.rm == 0 && raw.rex.B == 0) {
    *at = raw.modrm.reg << 3 | 5;
    encoding.bytes.erase(at + 1);
    return true;
  }
  const bool is_test = (opcode & 0xfe) == 0xa8;
  if (!is_test && (opcode & 0xc6) != 4) return false;
  *at = (is_test ? 0xf6 : 0x80) | (opcode & 1);
  encoding.bytes.insert(at + 1, is_test ? 0xc0 : 0xc0 | (opcode & 0x38));
  return true;
}

bool spell_out_shift_by_one(Encoding& encoding) {
  if (!encoding.is_one_byte_opcode() || (encoding.info().opcode & 0xfe) != 0xd0) return false;
  encoding.bytes[encoding.opcode_offset()] -= 0x10;
  encoding.bytes.push_back(1);
  return true;
}

/// Some tools print movabs as mov.
bool widen_move_of_constant(Encoding& encoding) {
  const auto& raw = encoding.info().raw;
  if (!encoding.is_one_byte_opcode() || encoding.info().opcode != 0xc7 || raw.modrm.mod != 3 ||
      raw.rex.W == 0)
    return false;
  encoding.bytes[raw.modrm.offset - 1] = 0xb8 | raw.modrm.rm;
  encoding.resize_field(raw.modrm.offset, 5, 8, raw.imm[0].value.s);
  return true;
}

/// Windows marks the start of a function and a tail call with a prefix that changes nothing.
bool add_idle_rex(Encoding& encoding) {
  const ZydisMnemonic mnemonic = encoding.info().mnemonic;
  const bool is_indirect_jump = mnemonic == ZYDIS_MNEMONIC_JMP && encoding.info().opcode == 0xff;
  if (encoding.has(ZYDIS_ATTRIB_HAS_REX) || (mnemonic != ZYDIS_MNEMONIC_PUSH && !is_indirect_jump))
    return false;
  encoding.bytes.insert(encoding.bytes.begin() + encoding.opcode_offset(),
                        is_indirect_jump ? 0x48 : 0x40);
  return true;
}

bool widen_vex(Encoding& encoding) {
  const auto& vex = encoding.info().raw.vex;
  if (encoding.info().encoding != ZYDIS_INSTRUCTION_ENCODING_VEX || vex.size != 2) return false;
  const auto at = encoding.bytes.begin() + vex.offset;
  const std::uint8_t fields = at[1];
  at[0] = 0xc4;
  at[1] = fields & 0x7f;
  encoding.bytes.insert(at + 1, (fields & 0x80) | 0x61);
  return true;
}

bool turn_vex_into_evex(Encoding& encoding) {
  ZydisEncoderRequest request;
  if (encoding.info().encoding != ZYDIS_INSTRUCTION_ENCODING_VEX ||
      ZYAN_FAILED(ZydisEncoderDecodedInstructionToEncoderRequest(
          &encoding.info(), encoding.decoded.storage.data(), encoding.info().operand_count_visible,
          &request)))
    return false;
  request.allowed_encodings = ZYDIS_ENCODABLE_ENCODING_EVEX;
  // Zydis wants the mask as the second operand, if the instruction can have one.
  for (int attempt = 0; attempt < 2 && request.operand_count < ZYDIS_ENCODER_MAX_OPERANDS;
       ++attempt) {
    ZyanUSize length = ZYDIS_MAX_INSTRUCTION_LENGTH;
    encoding.bytes.resize(length);
    if (ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, encoding.bytes.data(), &length))) {
      encoding.bytes.resize(length);
      return true;
    }
    std::shift_right(request.operands + 1, request.operands + ++request.operand_count, 1);
    request.operands[1] = {.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg = {ZYDIS_REGISTER_K0}};
  }
  return false;
}

}  // namespace

std::optional<Bytes> encoding_of_length(ByteView instruction, std::size_t length, bool may_pad) {
  constexpr std::array rewrites = {pad_displacement,
                                   pad_immediate,
                                   switch_accumulator_form,
                                   spell_out_shift_by_one,
                                   widen_move_of_constant,
                                   add_idle_rex,
                                   widen_vex,
                                   turn_vex_into_evex};
  constexpr std::size_t padding_rewrites = 2;
  std::vector<Bytes> found{{instruction.begin(), instruction.end()}};
  for (std::size_t next = 0; next < found.size(); ++next) {
    Encoding start{found[next]};
    if (ZYAN_FAILED(x86::decode_full(start.bytes, start.decoded)) ||
        start.info().length != start.bytes.size())
      continue;
    if (start.bytes.size() == length) return start.bytes;
    for (const auto rewrite : std::span(rewrites).subspan(may_pad ? 0 : padding_rewrites))
      if (Encoding other = start; rewrite(other) && std::ranges::count(found, other.bytes) == 0)
        found.push_back(std::move(other.bytes));
  }
  return std::nullopt;
}

}  // namespace cyclecast::input
