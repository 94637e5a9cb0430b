#include "timing/refusals.h"

#include <fmt/core.h>

#include "timing/encoding.h"

namespace cyclecast::timing {
namespace {

bool changes_harness_state(const x86::Decoded& decoded) {
  switch (decoded.info.mnemonic) {
    case ZYDIS_MNEMONIC_POPF:
    case ZYDIS_MNEMONIC_POPFQ:
    case ZYDIS_MNEMONIC_WRFSBASE:
    case ZYDIS_MNEMONIC_WRGSBASE:
    case ZYDIS_MNEMONIC_WRPKRU:
    case ZYDIS_MNEMONIC_XRSTOR:
    case ZYDIS_MNEMONIC_XRSTOR64:
    case ZYDIS_MNEMONIC_XBEGIN:
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ: return true;
    default: break;
  }
  for (const ZydisDecodedOperand& operand : decoded.operands())
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && is_written(operand) &&
        ZydisRegisterGetClass(operand.reg.value) == ZYDIS_REGCLASS_SEGMENT)
      return true;
  return decoded.info.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR;
}

bool is_privileged(const ZydisDecodedInstruction& info) {
  return (info.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) ||
         info.meta.category == ZYDIS_CATEGORY_IO ||
         info.meta.category == ZYDIS_CATEGORY_IOSTRINGOP ||
         info.meta.category == ZYDIS_CATEGORY_VTX || info.meta.isa_ext == ZYDIS_ISA_EXT_SVM ||
         info.mnemonic == ZYDIS_MNEMONIC_CLI || info.mnemonic == ZYDIS_MNEMONIC_STI;
}

}  // namespace

std::string refusal(const x86::Decoded& decoded, const x86::Features& features) {
  const ZydisDecodedInstruction& info = decoded.info;
  if (info.meta.category == ZYDIS_CATEGORY_SYSCALL) return "is a system call";
  if (info.meta.category == ZYDIS_CATEGORY_INTERRUPT) return "is a trap or a system call";
  if (is_privileged(info)) return "is a privileged instruction";
  if (changes_harness_state(decoded)) return "changes state that the harness relies on";
  const std::string needs = x86::needed_features(decoded);
  if (const auto missing = x86::missing_feature(needs, features); !missing.empty())
    return fmt::format("needs {}, which this CPU lacks", missing);
  return "";
}

}  // namespace cyclecast::timing
