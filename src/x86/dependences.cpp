#include "x86/dependences.h"

#include <algorithm>
#include <bit>

namespace cyclecast::x86 {
namespace {

/// `none` for what carries no dependence: rip, segments, control registers and the like.
Location location_of(ZydisRegister reg) {
  const int id = static_cast<std::uint8_t>(ZydisRegisterGetId(reg));
  switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_GPR8: return id < 4 ? id : id - 4;  // Zydis lists ah to bh after al to bl.
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64: return location::first_gpr + id;
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM: return location::first_vector + id;
    case ZYDIS_REGCLASS_MASK: return location::first_mask + id;
    case ZYDIS_REGCLASS_X87:
    case ZYDIS_REGCLASS_MMX: return location::first_x87 + id;
    default: return reg == ZYDIS_REGISTER_X87STATUS ? location::x87_status : location::none;
  }
}

/// Puts `where` in the first free place. Only system instructions have more than fit.
void add(std::span<Location> list, Location where, Location padding) {
  if (where == location::none) return;
  if (const auto free = std::ranges::find(list, padding); free != list.end()) *free = where;
}

void add_source(Operands& operands, Location where) {
  add(operands.sources, where, location::none);
}

void add_result(Operands& operands, Location where) {
  if (std::ranges::count(operands.results, where) == 0)
    add(operands.results, where, location::sink);
}

bool keeps_other_bits(const ZydisDecodedInstruction& info, const ZydisDecodedOperand& operand) {
  switch (ZydisRegisterGetClass(operand.reg.value)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16: return true;
    case ZYDIS_REGCLASS_XMM:
      return info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && operand.size < 128;
    default: return false;
  }
}

/// These compute nothing from their destination. Zydis counts their merge as a read in some of them
/// and not in others, and its versions disagree on which.
bool overwrites_its_lanes(const ZydisDecodedInstruction& info) {
  constexpr std::array mnemonics = {
      ZYDIS_MNEMONIC_MOVHLPS, ZYDIS_MNEMONIC_MOVHPD,  ZYDIS_MNEMONIC_MOVHPS, ZYDIS_MNEMONIC_MOVLHPS,
      ZYDIS_MNEMONIC_MOVLPD,  ZYDIS_MNEMONIC_MOVLPS,  ZYDIS_MNEMONIC_RCPSS,  ZYDIS_MNEMONIC_ROUNDSD,
      ZYDIS_MNEMONIC_ROUNDSS, ZYDIS_MNEMONIC_RSQRTSS, ZYDIS_MNEMONIC_SQRTSD, ZYDIS_MNEMONIC_SQRTSS};
  return info.meta.category == ZYDIS_CATEGORY_CONVERT ||
         std::ranges::count(mnemonics, info.mnemonic) > 0;
}

/// How the old value of a written register matters: reads_destination, merges, or not at all.
std::uint32_t use_of_old_value(const ZydisDecodedInstruction& info,
                               const ZydisDecodedOperand& operand) {
  // A zero source leaves these two's destination as it was.
  if (info.mnemonic == ZYDIS_MNEMONIC_BSF || info.mnemonic == ZYDIS_MNEMONIC_BSR)
    return reads_destination;
  if (keeps_other_bits(info, operand) && overwrites_its_lanes(info)) return merges;
  if (operand.actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
    return reads_destination;
  return keeps_other_bits(info, operand) ? merges : no_trait;
}

void add_register(const ZydisDecodedInstruction& info, const ZydisDecodedOperand& operand,
                  Instruction& instruction) {
  Operands& operands = instruction.operands;
  const Location where = location_of(operand.reg.value);
  const bool hidden = operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
  if (where == location::none) return;
  if (where == location::rsp && hidden && instruction.has(pushes | pops)) return;
  if (operand.encoding == ZYDIS_OPERAND_ENCODING_MASK && where == location::first_mask) return;

  if (where == location::rsp && !hidden) instruction.traits |= names_rsp;
  if (where >= location::first_mask) instruction.traits |= vector;
  if (where >= location::first_x87) instruction.traits |= uses_x87;
  if (!(operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)) return add_source(operands, where);
  add_result(operands, where);
  if (where == location::x87_status) return;
  if (operands.destination == location::none) {
    operands.destination = where;
    instruction.traits |= use_of_old_value(info, operand);
  } else if (use_of_old_value(info, operand)) {
    add_source(operands, where);
  }
}

void add_memory(const ZydisDecodedInstruction& info, const ZydisDecodedOperand& operand,
                Instruction& instruction) {
  Operands& operands = instruction.operands;
  const bool hidden = operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
  const Location base = location_of(operand.mem.base);
  const Location index = location_of(operand.mem.index);
  if (operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN) {
    add_source(operands, base);
    add_source(operands, index);
  } else {
    if (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) instruction.traits |= loads;
    if (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) instruction.traits |= stores;
    if (instruction.access_size > 0) return;  // A second access: the stack's, or a string's.
    instruction.access_size = std::clamp(operand.size / 8, 1, 64);
  }
  operands.base = base;
  operands.index = index;
  instruction.scale = operand.mem.scale;
  if (base == location::rsp && !hidden) instruction.traits |= names_rsp;
  if (ZydisRegisterGetClass(operand.mem.base) == ZYDIS_REGCLASS_IP)
    instruction.traits |= rip_relative;
  if (operand.mem.type == ZYDIS_MEMOP_TYPE_VSIB || info.meta.category == ZYDIS_CATEGORY_STRINGOP ||
      info.meta.category == ZYDIS_CATEGORY_PREFETCH)
    instruction.traits |= hidden_address;
}

/// AVX names apart the operand that SSE both reads and overwrites. It often has a latency of its
/// own there too: a scalar operation only copies its upper lanes.
void treat_first_source_as_destination(const Decoded& decoded, Instruction& instruction) {
  Operands& operands = instruction.operands;
  const auto is_data = [](const ZydisDecodedOperand& operand) {
    return operand.type != ZYDIS_OPERAND_TYPE_IMMEDIATE &&
           operand.encoding != ZYDIS_OPERAND_ENCODING_MASK;
  };
  const auto first = std::ranges::find_if(operands.sources, is_vector_register);
  if (instruction.has(reads_destination | merges) || !is_vector_register(operands.destination) ||
      first == operands.sources.end() ||
      std::ranges::count_if(decoded.visible_operands(), is_data) < 3)
    return;
  operands.destination = *first;
  instruction.traits |= reads_destination;
  *first = location::none;
}

void add_flags(const ZydisAccessedFlags& flags, Operands& operands) {
  constexpr std::pair<Location, ZydisAccessedFlagsMask> groups[] = {
      {location::carry, ZYDIS_CPUFLAG_CF},
      {location::overflow, ZYDIS_CPUFLAG_OF},
      {location::zero, ZYDIS_CPUFLAG_ZF},
      {location::other_flags, ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF}};
  for (const auto& [where, bits] : groups) {
    if (flags.tested & bits) add_source(operands, where);
    if ((flags.modified | flags.set_0 | flags.set_1 | flags.undefined) & bits)
      add_result(operands, where);
  }
}

}  // namespace

void add_dependences(const Decoded& decoded, Instruction& instruction) noexcept {
  Operands& operands = instruction.operands;
  operands.sources.fill(location::none);
  operands.results.fill(location::sink);
  operands.destination = operands.base = operands.index = location::none;
  if (decoded.info.mnemonic != ZYDIS_MNEMONIC_NOP) {
    for (const ZydisDecodedOperand& operand : decoded.operands()) {
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER)
        add_register(decoded.info, operand, instruction);
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) add_memory(decoded.info, operand, instruction);
    }
  }
  treat_first_source_as_destination(decoded, instruction);
  if (decoded.info.cpu_flags) add_flags(*decoded.info.cpu_flags, operands);

  instruction.read = set_of(operands.base) | set_of(operands.index);
  for (const Location source : operands.sources) instruction.read |= set_of(source);
  for (const Location result : operands.results) instruction.written |= set_of(result);
  instruction.read &= ~set_of(location::none);
  instruction.written &= ~set_of(location::sink);
}

}  // namespace cyclecast::x86
