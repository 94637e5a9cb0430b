#include "x86/describe.h"

#include <algorithm>
#include <initializer_list>

#include "x86/dependences.h"

namespace cyclecast::x86 {
namespace {

bool is_one_of(const Decoded& decoded, std::initializer_list<ZydisMnemonic> mnemonics) {
  return std::ranges::find(mnemonics, decoded.info.mnemonic) != mnemonics.end();
}

std::uint32_t control_traits(const ZydisDecodedInstruction& info) {
  const std::uint32_t direct = info.raw.imm[0].is_relative ? direct_jump : no_trait;
  switch (info.meta.category) {
    case ZYDIS_CATEGORY_PUSH: return pushes;
    case ZYDIS_CATEGORY_POP: return pops;
    case ZYDIS_CATEGORY_CALL: return pushes | always_jumps;
    case ZYDIS_CATEGORY_RET: return pops | always_jumps;
    case ZYDIS_CATEGORY_UNCOND_BR: return always_jumps | direct;
    case ZYDIS_CATEGORY_COND_BR: return conditional_jump | direct;
    default: return 0;
  }
}

std::uint32_t fusion_traits(const Decoded& decoded, const Instruction& instruction) {
  if (instruction.has(stores | rip_relative)) return 0;
  if (instruction.has(loads) && instruction.immediate_size > 0) return 0;
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_CMP, ZYDIS_MNEMONIC_TEST})) return compares;
  return is_one_of(decoded, {ZYDIS_MNEMONIC_ADD, ZYDIS_MNEMONIC_SUB, ZYDIS_MNEMONIC_AND,
                             ZYDIS_MNEMONIC_INC, ZYDIS_MNEMONIC_DEC})
             ? counts
             : no_trait;
}

bool has_same_sources(const Decoded& decoded) {
  const auto visible = decoded.visible_operands();
  if (visible.size() < 2 || decoded.info.avx.mask.mode > ZYDIS_MASK_MODE_DISABLED) return false;
  const ZydisDecodedOperand& first = visible[visible.size() - 2];
  const ZydisDecodedOperand& second = visible.back();
  return first.type == ZYDIS_OPERAND_TYPE_REGISTER && second.type == ZYDIS_OPERAND_TYPE_REGISTER &&
         first.reg.value == second.reg.value;
}

std::uint32_t operand_traits(const Decoded& decoded, const Instruction& instruction) {
  const ZydisDecodedInstruction& info = decoded.info;
  std::uint32_t traits = 0;
  if (has_same_sources(decoded)) traits |= same_sources;
  if (instruction.displacement_size + instruction.immediate_size > 4) traits |= wide_constants;
  if ((info.attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE) && instruction.immediate_size == 2)
    traits |= changes_length;
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_XCHG, ZYDIS_MNEMONIC_FXCH}) && !instruction.has(loads))
    traits |= swaps;
  if ((info.meta.category == ZYDIS_CATEGORY_SHIFT || info.meta.category == ZYDIS_CATEGORY_ROTATE) &&
      decoded.visible_operands().back().type == ZYDIS_OPERAND_TYPE_REGISTER)
    traits |= may_keep_flags;
  return traits;
}

Indexed indexed_access(const ZydisDecodedInstruction& info, const Instruction& instruction) {
  if (instruction.operands.index == location::none || !instruction.has(loads | stores))
    return Indexed::no;
  if (instruction.has(stores)) return Indexed::store;
  if (info.meta.category == ZYDIS_CATEGORY_DATAXFER ||
      info.meta.category == ZYDIS_CATEGORY_BROADCAST)
    return Indexed::load;
  const bool updates = instruction.has(reads_destination) && info.operand_count_visible == 2;
  return updates ? Indexed::two_operands : Indexed::three_operands;
}

Arithmetic arithmetic_of(const Decoded& decoded, const Instruction& instruction) {
  using enum Arithmetic;
  const bool constant_operand = instruction.immediate_size > 0;
  if (decoded.info.operand_width < 32 || instruction.has(vector)) return unknown;
  switch (decoded.info.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_POP: return constant_operand ? constant : copy;
    case ZYDIS_MNEMONIC_XOR: return instruction.has(same_sources) ? constant : unknown;
    case ZYDIS_MNEMONIC_ADD: return constant_operand ? add_constant : add;
    case ZYDIS_MNEMONIC_SUB: return constant_operand ? subtract_constant : subtract;
    case ZYDIS_MNEMONIC_INC: return add_constant;
    case ZYDIS_MNEMONIC_DEC: return subtract_constant;
    case ZYDIS_MNEMONIC_SHL: return constant_operand ? shift_left : unknown;
    case ZYDIS_MNEMONIC_LEA: return address;
    default: return unknown;
  }
}

}  // namespace

int x87_pushes(const Decoded& decoded) noexcept {
  if (decoded.info.meta.isa_ext != ZYDIS_ISA_EXT_X87 &&
      decoded.info.mnemonic != ZYDIS_MNEMONIC_FISTTP)
    return 0;
  const std::string_view name = ZydisMnemonicGetString(decoded.info.mnemonic);
  if (name == "fldcw" || name == "fldenv" || name == "fnop") return 0;
  if (name.starts_with("fld") || name == "fild" || name == "fbld" || name == "fptan" ||
      name == "fsincos" || name == "fxtract" || name == "fdecstp")
    return 1;
  if (name.ends_with("pp")) return -2;
  return name.ends_with('p') || name == "fpatan" || name.starts_with("fyl2x") ? -1 : 0;
}

Instruction describe(const Decoded& decoded, FormId form) noexcept {
  const ZydisDecodedInstruction& info = decoded.info;
  Instruction instruction{};
  instruction.form = form;
  instruction.length = info.length;
  instruction.displacement_size = info.raw.disp.size / 8;
  instruction.immediate_size = info.raw.imm[0].size / 8;
  instruction.immediate = sign_extend(info.raw.imm[0].value.u, instruction.immediate_size);
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_INC, ZYDIS_MNEMONIC_DEC})) instruction.immediate = 1;
  for (const ZydisDecodedOperand& operand : decoded.visible_operands())
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
      instruction.displacement = static_cast<std::int32_t>(operand.mem.disp.value);

  instruction.traits = control_traits(info);
  add_dependences(decoded, instruction);
  instruction.traits |= fusion_traits(decoded, instruction) | operand_traits(decoded, instruction);
  instruction.indexed = indexed_access(info, instruction);
  instruction.x87_pushes = x87_pushes(decoded);
  instruction.arithmetic = arithmetic_of(decoded, instruction);
  return instruction;
}

}  // namespace cyclecast::x86
