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
    case ZYDIS_CATEGORY_RET: return pops | always_jumps | returns;
    case ZYDIS_CATEGORY_UNCOND_BR: return always_jumps | direct;
    case ZYDIS_CATEGORY_COND_BR: return conditional_jump | direct;
    default: return info.mnemonic == ZYDIS_MNEMONIC_LFENCE ? fences : no_trait;
  }
}

Fusion fusion_of(const Decoded& decoded, const Instruction& instruction) {
  if (instruction.has(stores | rip_relative)) return fuses_never;
  if (instruction.has(loads) && instruction.immediate_size > 0) return fuses_never;
  switch (decoded.info.mnemonic) {
    case ZYDIS_MNEMONIC_TEST: return fuses_test;
    case ZYDIS_MNEMONIC_CMP: return fuses_cmp;
    case ZYDIS_MNEMONIC_AND: return fuses_and;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB: return fuses_add_sub;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC: return fuses_inc_dec;
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_XOR: return fuses_or_xor;
    default: return fuses_never;
  }
}

/// This is the table of macro-fusible pairs in Intel's optimization manual. A jump that tests rcx,
/// such as jrcxz or loop, fuses with nothing.
std::uint8_t fusions_of_condition(const ZydisDecodedInstruction& info) {
  const ZydisAccessedFlagsMask tested = info.cpu_flags ? info.cpu_flags->tested : 0;
  if (info.meta.category != ZYDIS_CATEGORY_COND_BR || tested == 0 || info.opcode >= 0xe0)
    return fuses_never;
  constexpr std::uint8_t logic = fuses_test | fuses_and;
  if (tested == ZYDIS_CPUFLAG_SF || tested == ZYDIS_CPUFLAG_PF || tested == ZYDIS_CPUFLAG_OF)
    return logic;
  return logic | fuses_cmp | fuses_add_sub | (tested & ZYDIS_CPUFLAG_CF ? 0 : fuses_inc_dec);
}

std::uint8_t bytes_after_opcode(const ZydisDecodedInstruction& info) {
  // Timed blocks show the predecoder's delay for other instructions, but are predicted no better
  // with it for long nops. So those keep their usual rate.
  if (info.mnemonic == ZYDIS_MNEMONIC_NOP) return 0;
  if (info.attributes & ZYDIS_ATTRIB_HAS_MODRM) return info.length - info.raw.modrm.offset;
  return (info.raw.disp.size + info.raw.imm[0].size + info.raw.imm[1].size) / 8;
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

/// SSE's operations on a whole vector in memory fault unless it is aligned, as do the aligned
/// moves.
bool needs_alignment(const ZydisDecodedInstruction& info, const Instruction& instruction) {
  const std::string_view name = ZydisMnemonicGetString(info.mnemonic);
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (info.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
    return has("movap") || has("movdqa") || has("movnt");
  return instruction.access_size == 16 && !has("movup") && !has("dqu") && !has("str");
}

std::uint32_t load_traits(const ZydisDecodedInstruction& info, const Instruction& instruction) {
  if (!instruction.has(loads) || instruction.has(hidden_address)) return no_trait;
  std::uint32_t traits = 0;
  // The block cannot show where in a line the stack or the program's own data begins.
  if (instruction.access_size > 1 && !needs_alignment(info, instruction) &&
      !instruction.has(pops | rip_relative | names_rsp))
    traits |= may_cross_lines;
  if (info.mnemonic == ZYDIS_MNEMONIC_MOV && instruction.access_size >= 4) traits |= loads_pointer;
  if (instruction.operands.index < location::none && instruction.scale == 1 &&
      instruction.displacement_size == 0)
    traits |= loads_plain_sum;
  return traits;
}

/// These are what decides whether a renamer can do the instruction's work itself.
std::uint32_t renaming_traits(const Decoded& decoded, const Instruction& instruction) {
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_SHLX, ZYDIS_MNEMONIC_SHRX, ZYDIS_MNEMONIC_SARX}))
    return flagless_shift;
  if (instruction.has(loads | stores)) return no_trait;
  const Operands& operands = instruction.operands;
  if (decoded.info.meta.category == ZYDIS_CATEGORY_DATAXFER &&
      operands.sources[0] == operands.results[0])
    return moves_to_itself;
  if (decoded.info.operand_width != 64) return no_trait;
  switch (instruction.arithmetic) {
    case Arithmetic::constant: return instruction.immediate_size == 4 ? adds_constant : no_trait;
    case Arithmetic::add_constant:
    case Arithmetic::subtract_constant: return adds_constant;
    case Arithmetic::address:
      return operands.index == location::none && operands.base != location::none ? adds_constant
                                                                                 : no_trait;
    default: return no_trait;
  }
}

/// The list of operations is that of AMD's optimization guide for Zen 5.
std::uint32_t update_traits(const Decoded& decoded, const Instruction& instruction) {
  if (instruction.has(loads | stores | may_keep_flags) || decoded.info.operand_width < 32)
    return no_trait;
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_ADC, ZYDIS_MNEMONIC_SBB}))
    return fuses_with_move | (instruction.immediate_size == 1 ? adds_carry : no_trait);
  return is_one_of(decoded,
                   {ZYDIS_MNEMONIC_ADD, ZYDIS_MNEMONIC_SUB, ZYDIS_MNEMONIC_AND, ZYDIS_MNEMONIC_OR,
                    ZYDIS_MNEMONIC_XOR, ZYDIS_MNEMONIC_INC, ZYDIS_MNEMONIC_DEC, ZYDIS_MNEMONIC_NOT,
                    ZYDIS_MNEMONIC_SHL, ZYDIS_MNEMONIC_SHR, ZYDIS_MNEMONIC_SAR})
             ? fuses_with_move
             : no_trait;
}

std::uint8_t vector_use_of(const Decoded& decoded) {
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_VZEROUPPER, ZYDIS_MNEMONIC_VZEROALL})) return clears_upper;
  // Legacy SSE cannot name the registers past these, so their upper halves never matter.
  constexpr int legacy_registers = 16;
  std::uint8_t use = 0;
  for (const ZydisDecodedOperand& operand : decoded.visible_operands()) {
    if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER) continue;
    const ZydisRegisterClass kind = ZydisRegisterGetClass(operand.reg.value);
    const bool is_wide = kind == ZYDIS_REGCLASS_YMM || kind == ZYDIS_REGCLASS_ZMM;
    if (!is_wide && kind != ZYDIS_REGCLASS_XMM) continue;
    use |= decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY ? legacy_sse : avx;
    if (kind == ZYDIS_REGCLASS_ZMM) use |= uses_512_bits;
    if (is_wide && (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) &&
        ZydisRegisterGetId(operand.reg.value) < legacy_registers)
      use |= dirties_upper;
  }
  return use;
}

Indexed indexed_access(const ZydisDecodedInstruction& info, const Instruction& instruction) {
  // A gather's or a scatter's index is a vector, and is part of its form's cost.
  if (instruction.operands.index >= location::none || !instruction.has(loads | stores))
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
  instruction.bytes_after_opcode = bytes_after_opcode(info);
  instruction.immediate = sign_extend(info.raw.imm[0].value.u, instruction.immediate_size);
  if (is_one_of(decoded, {ZYDIS_MNEMONIC_INC, ZYDIS_MNEMONIC_DEC})) instruction.immediate = 1;
  for (const ZydisDecodedOperand& operand : decoded.visible_operands())
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
      instruction.displacement = static_cast<std::int32_t>(operand.mem.disp.value);

  instruction.traits = control_traits(info);
  add_dependences(decoded, instruction);
  instruction.traits |= operand_traits(decoded, instruction) | load_traits(info, instruction);
  instruction.fusion = fusion_of(decoded, instruction);
  instruction.condition_fuses_with = fusions_of_condition(info);
  instruction.indexed = indexed_access(info, instruction);
  instruction.x87_pushes = x87_pushes(decoded);
  instruction.arithmetic = arithmetic_of(decoded, instruction);
  instruction.traits |= renaming_traits(decoded, instruction) | update_traits(decoded, instruction);
  instruction.alignment_mask = instruction.has(may_cross_lines) ? instruction.access_size - 1 : 0;
  if (instruction.has(loads | stores))
    instruction.address_registers =
        (set_of(instruction.operands.base) | set_of(instruction.operands.index)) & location::gprs;
  instruction.vector_use = vector_use_of(decoded);
  return instruction;
}

}  // namespace cyclecast::x86
