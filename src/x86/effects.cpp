// Zydis lists each operand and what is done to it. This file folds those into whole registers, and
// adds what the lists leave out.
#include "x86/effects.h"

#include <algorithm>

namespace cyclecast::x86 {
namespace {

constexpr RegisterSet first_16_vectors = 0xffff * set_of(Register::zmm0);
/// These are what xsave and its relatives may store: the vector, mask and x87 registers, and mxcsr.
constexpr RegisterSet xsave_registers =
    (set_of(Register::rip) - set_of(Register::zmm0)) | set_of(Register::other);

template <class Value>
bool is_one_of(Value value, std::initializer_list<Value> values) {
  return std::ranges::find(values, value) != values.end();
}

Register whole_register(ZydisRegister part) {
  const auto in_family = [&](Register first) {
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
    return Register(static_cast<int>(first) + ZydisRegisterGetId(whole ? whole : part));
  };
  switch (ZydisRegisterGetClass(part)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64: return in_family(Register::rax);
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM: return in_family(Register::zmm0);
    case ZYDIS_REGCLASS_MASK: return in_family(Register::k0);
    case ZYDIS_REGCLASS_X87:
    case ZYDIS_REGCLASS_MMX: return Register::x87;
    case ZYDIS_REGCLASS_IP: return Register::rip;
    case ZYDIS_REGCLASS_FLAGS: return Register::none;
    default: break;
  }
  switch (part) {
    case ZYDIS_REGISTER_NONE: return Register::none;
    case ZYDIS_REGISTER_FS: return Register::fs;
    case ZYDIS_REGISTER_GS: return Register::gs;
    case ZYDIS_REGISTER_X87CONTROL:
    case ZYDIS_REGISTER_X87STATUS:
    case ZYDIS_REGISTER_X87TAG: return Register::x87;
    default: return Register::other;
  }
}

bool is_repeated(const ZydisDecodedInstruction& info) {
  return info.attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
}

bool may_keep_old_bits(const ZydisDecodedInstruction& info, const ZydisDecodedOperand& operand) {
  const Register whole = whole_register(operand.reg.value);
  // A zero source leaves the destination of bsf and bsr as it was. So does rdssp, when there is no
  // shadow stack.
  if (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE ||
      is_one_of(info.mnemonic, {ZYDIS_MNEMONIC_BSF, ZYDIS_MNEMONIC_BSR, ZYDIS_MNEMONIC_RDSSPD,
                                ZYDIS_MNEMONIC_RDSSPQ}))
    return true;
  if (whole <= Register::r15) return operand.size < 32;
  if (whole < Register::k0)
    return info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && operand.size < 128;
  return whole == Register::x87 || whole == Register::other;
}

/// Whether the result is the same whatever the register holds, as for `xor eax, eax`.
bool ignores_sources(const Decoded& decoded) {
  if (!is_one_of(
          decoded.info.mnemonic,
          {ZYDIS_MNEMONIC_XOR, ZYDIS_MNEMONIC_SUB, ZYDIS_MNEMONIC_SBB, ZYDIS_MNEMONIC_PXOR,
           ZYDIS_MNEMONIC_XORPS, ZYDIS_MNEMONIC_XORPD, ZYDIS_MNEMONIC_VPXOR, ZYDIS_MNEMONIC_VPXORD,
           ZYDIS_MNEMONIC_VPXORQ, ZYDIS_MNEMONIC_VXORPS, ZYDIS_MNEMONIC_VXORPD}))
    return false;
  const auto sources = decoded.visible_operands().last(2);
  return sources[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
         sources[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
         sources[0].reg.value == sources[1].reg.value;
}

void add_register_effects(const Decoded& decoded, const ZydisDecodedOperand& operand,
                          Effects& effects) {
  const RegisterSet whole = set_of(whole_register(operand.reg.value));
  const bool is_mask = operand.encoding == ZYDIS_OPERAND_ENCODING_MASK;
  if (is_mask && operand.reg.value == ZYDIS_REGISTER_K0) return;  // That means no mask.
  if (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ && (is_mask || !ignores_sources(decoded)))
    effects.registers_read |= whole;
  if (!(operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)) return;
  effects.registers_written |= whole;
  if (may_keep_old_bits(decoded.info, operand)) effects.registers_read |= whole;
}

bool is_masked_move(const ZydisDecodedInstruction& info) {
  return is_one_of(info.mnemonic,
                   {ZYDIS_MNEMONIC_MASKMOVQ, ZYDIS_MNEMONIC_MASKMOVDQU, ZYDIS_MNEMONIC_VMASKMOVDQU,
                    ZYDIS_MNEMONIC_VMASKMOVPS, ZYDIS_MNEMONIC_VMASKMOVPD, ZYDIS_MNEMONIC_VPMASKMOVD,
                    ZYDIS_MNEMONIC_VPMASKMOVQ});
}

bool has_known_extent(const Decoded& decoded, const ZydisDecodedOperand& operand) {
  const ZydisDecodedInstruction& info = decoded.info;
  const bool indexes_bits = is_one_of(info.mnemonic, {ZYDIS_MNEMONIC_BT, ZYDIS_MNEMONIC_BTC,
                                                      ZYDIS_MNEMONIC_BTR, ZYDIS_MNEMONIC_BTS}) &&
                            decoded.operands()[1].type == ZYDIS_OPERAND_TYPE_REGISTER;
  return operand.mem.type == ZYDIS_MEMOP_TYPE_MEM && info.address_width == 64 && !indexes_bits &&
         !is_repeated(info) &&
         !is_one_of(info.meta.category, {ZYDIS_CATEGORY_XSAVE, ZYDIS_CATEGORY_XSAVEOPT}) &&
         !is_one_of(info.mnemonic, {ZYDIS_MNEMONIC_ENTER, ZYDIS_MNEMONIC_XLAT});
}

void add_memory_effects(const Decoded& decoded, const ZydisDecodedOperand& operand,
                        Effects& effects) {
  const Register segment = whole_register(operand.mem.segment);
  MemoryAccess access{.displacement = operand.mem.disp.value,
                      .segment = segment == Register::other ? Register::none : segment,
                      .base = whole_register(operand.mem.base),
                      .index = whole_register(operand.mem.index),
                      .scale = operand.mem.scale,
                      .is_read = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0,
                      .is_written = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0};
  effects.registers_read |= set_of(access.base) | set_of(access.index);
  if (operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN) return;
  effects.registers_read |= set_of(access.segment);
  if (is_one_of(decoded.info.meta.category, {ZYDIS_CATEGORY_STRINGOP, ZYDIS_CATEGORY_IOSTRINGOP}))
    effects.registers_written |= set_of(access.base);
  if (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE || is_masked_move(decoded.info))
    access.is_read = true;
  if (has_known_extent(decoded, operand)) access.size = operand.size / 8;
  // Zydis gives these addresses in terms of rsp as it is after a push or a pop.
  if (access.base == Register::rsp && access.is_written) {
    if (operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
      access.displacement -= operand.size / 8;
    else if (decoded.info.mnemonic == ZYDIS_MNEMONIC_POP)
      access.displacement += operand.size / 8;
  }
  if (effects.access_count < effects.accesses.size())
    effects.accesses[effects.access_count++] = access;
}

/// A count of zero leaves the flags as they were.
bool may_have_no_count(const Decoded& decoded) {
  const ZydisDecodedInstruction& info = decoded.info;
  if (!is_one_of(info.meta.category, {ZYDIS_CATEGORY_SHIFT, ZYDIS_CATEGORY_ROTATE}))
    return is_repeated(info);
  const ZydisDecodedOperand& count = decoded.visible_operands().back();
  return count.type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
         count.imm.value.u % std::max<unsigned>(info.operand_width, 32) == 0;
}

void add_flag_effects(const Decoded& decoded, Effects& effects) {
  const ZydisAccessedFlags* flags = decoded.info.cpu_flags;
  if (!flags) return;
  effects.flags_written = flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
  effects.flags_undefined = flags->undefined;
  effects.flags_read = flags->tested | (may_have_no_count(decoded) ? effects.flags_written : 0);
}

void add_unlisted_effects(const ZydisDecodedInstruction& info, Effects& effects) {
  const auto update = [&](RegisterSet registers) {
    effects.registers_read |= registers;
    effects.registers_written |= registers;
  };
  if (info.meta.category == ZYDIS_CATEGORY_X87_ALU) update(set_of(Register::x87));
  if (info.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED ||
      is_one_of(info.meta.category,
                {ZYDIS_CATEGORY_SYSCALL, ZYDIS_CATEGORY_INTERRUPT, ZYDIS_CATEGORY_SYSTEM,
                 ZYDIS_CATEGORY_IO, ZYDIS_CATEGORY_IOSTRINGOP}))
    update(set_of(Register::other));
  switch (info.mnemonic) {
    case ZYDIS_MNEMONIC_VZEROUPPER: return update(first_16_vectors);
    case ZYDIS_MNEMONIC_VZEROALL: effects.registers_written |= first_16_vectors; return;
    case ZYDIS_MNEMONIC_EMMS:
    case ZYDIS_MNEMONIC_FEMMS: return update(set_of(Register::x87));
    case ZYDIS_MNEMONIC_XLAT: effects.registers_read |= set_of(Register::rax); return;
    case ZYDIS_MNEMONIC_CPUID: effects.registers_read |= set_of(Register::rcx); return;
    case ZYDIS_MNEMONIC_RDFSBASE: effects.registers_read |= set_of(Register::fs); return;
    case ZYDIS_MNEMONIC_RDGSBASE: effects.registers_read |= set_of(Register::gs); return;
    case ZYDIS_MNEMONIC_WRFSBASE: return update(set_of(Register::fs));
    case ZYDIS_MNEMONIC_WRGSBASE: return update(set_of(Register::gs));
    case ZYDIS_MNEMONIC_VPTEST:
    case ZYDIS_MNEMONIC_VTESTPS:
    case ZYDIS_MNEMONIC_VTESTPD:  // They clear these.
      effects.flags_written |= flag::parity | flag::adjust | flag::sign | flag::overflow;
      return;
    case ZYDIS_MNEMONIC_FXSAVE:
    case ZYDIS_MNEMONIC_FXSAVE64:
    case ZYDIS_MNEMONIC_XSAVE:
    case ZYDIS_MNEMONIC_XSAVE64:
    case ZYDIS_MNEMONIC_XSAVEC:
    case ZYDIS_MNEMONIC_XSAVEC64:
    case ZYDIS_MNEMONIC_XSAVEOPT:
    case ZYDIS_MNEMONIC_XSAVEOPT64:
    case ZYDIS_MNEMONIC_XSAVES:
    case ZYDIS_MNEMONIC_XSAVES64: effects.registers_read |= xsave_registers; return;
    case ZYDIS_MNEMONIC_FXRSTOR:
    case ZYDIS_MNEMONIC_FXRSTOR64:
    case ZYDIS_MNEMONIC_XRSTOR:
    case ZYDIS_MNEMONIC_XRSTOR64:
    case ZYDIS_MNEMONIC_XRSTORS:
    case ZYDIS_MNEMONIC_XRSTORS64: return update(xsave_registers);
    default: return;
  }
}

}  // namespace

Effects effects_of(const Decoded& decoded) noexcept {
  Effects effects{.length = decoded.info.length};
  if (decoded.info.mnemonic == ZYDIS_MNEMONIC_NOP) return effects;
  for (const ZydisDecodedOperand& operand : decoded.operands()) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER)
      add_register_effects(decoded, operand, effects);
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) add_memory_effects(decoded, operand, effects);
  }
  add_flag_effects(decoded, effects);
  add_unlisted_effects(decoded.info, effects);
  return effects;
}

}  // namespace cyclecast::x86
