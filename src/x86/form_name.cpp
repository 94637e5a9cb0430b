#include "x86/form_name.h"

#include <charconv>

#include "x86/features.h"

namespace cyclecast::x86 {
namespace {

std::string_view class_name(ZydisRegister reg) {
  switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_GPR8: return "r8";
    case ZYDIS_REGCLASS_GPR16: return "r16";
    case ZYDIS_REGCLASS_GPR32: return "r32";
    case ZYDIS_REGCLASS_GPR64: return "r64";
    case ZYDIS_REGCLASS_X87: return "st";
    case ZYDIS_REGCLASS_MMX: return "mm";
    case ZYDIS_REGCLASS_XMM: return "xmm";
    case ZYDIS_REGCLASS_YMM: return "ymm";
    case ZYDIS_REGCLASS_ZMM: return "zmm";
    case ZYDIS_REGCLASS_TMM: return "tmm";
    case ZYDIS_REGCLASS_MASK: return "k";
    case ZYDIS_REGCLASS_SEGMENT: return "sreg";
    default: return "system";
  }
}

std::string_view prefix_name(const ZydisDecodedInstruction& info) {
  if (info.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX) return "evex ";
  if (info.attributes & ZYDIS_ATTRIB_HAS_LOCK) return "lock ";
  if (info.attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
    return "rep ";
  return info.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ? "far " : "";
}

std::string_view mask_name(const ZydisDecodedInstruction& info) {
  if (info.avx.mask.mode == ZYDIS_MASK_MODE_DISABLED) return "";
  return info.raw.evex.z ? "{k}{z}" : "{k}";
}

}  // namespace

FormName::FormName(const Decoded& decoded) noexcept {
  const ZydisDecodedInstruction& info = decoded.info;
  append(prefix_name(info));
  append(decoded.mnemonic());
  if (is_reserved_nop(info)) append(" reserved");
  if (info.mnemonic == ZYDIS_MNEMONIC_NOP) return;  // Its operands are only padding.

  std::size_t immediates = 0;
  for (const ZydisDecodedOperand& operand : decoded.visible_operands()) {
    if (operand.encoding == ZYDIS_OPERAND_ENCODING_MASK) {
      append(mask_name(info));
      continue;
    }
    append(operand.id == 0 ? " " : ", ");
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER)
      append_register(operand);
    else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
      append_memory(decoded, operand);
    else if (operand.visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT)
      append("1");
    else
      append(operand.imm.is_relative ? "rel" : "imm", info.raw.imm[immediates++].size);
  }
}

void FormName::append(std::string_view text) noexcept {
  size_ += text.copy(buffer_.data() + size_, buffer_.size() - size_);
}

void FormName::append(std::string_view kind, unsigned bits) noexcept {
  append(kind);
  if (bits > 0)
    size_ = std::to_chars(buffer_.begin() + size_, buffer_.end(), bits).ptr - buffer_.begin();
}

void FormName::append_register(const ZydisDecodedOperand& operand) noexcept {
  append(operand.visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT
             ? ZydisRegisterGetString(operand.reg.value)
             : class_name(operand.reg.value));
}

void FormName::append_address_shape(const ZydisDecodedOperandMem& address) noexcept {
  if (ZydisRegisterGetClass(address.base) == ZYDIS_REGCLASS_IP) return append("[rip+d]");
  const bool has_base = address.base != ZYDIS_REGISTER_NONE;
  const bool has_index = address.index != ZYDIS_REGISTER_NONE;
  append(has_base ? "[b" : "[");
  if (has_index) append(has_base ? "+i" : "i");
  if (has_index && address.scale > 1) append("*s");
  if (address.disp.has_displacement) append(has_base || has_index ? "+d" : "d");
  append("]");
}

void FormName::append_memory(const Decoded& decoded, const ZydisDecodedOperand& operand) noexcept {
  if (decoded.info.mnemonic == ZYDIS_MNEMONIC_LEA) return append_address_shape(operand.mem);
  append("m", operand.size);
  if (operand.mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
    append("[");
    append(class_name(operand.mem.index));
    append("]");
  }
  const auto& broadcast = decoded.info.avx.broadcast;
  if (broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID && !broadcast.is_static) append("bcst");
}

}  // namespace cyclecast::x86
