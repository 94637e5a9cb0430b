#include "timing/x87_stack.h"

#include <algorithm>
#include <string_view>

namespace cyclecast::timing {
namespace {

constexpr int stack_size = 8;

bool is_x87(const ZydisDecodedInstruction& info) {
  return info.opcode_map == ZYDIS_OPCODE_MAP_DEFAULT && (info.opcode & 0xf8) == 0xd8;
}

bool uses_mmx(const x86::Decoded& decoded) {
  return std::ranges::any_of(decoded.operands(), [](const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
           ZydisRegisterGetClass(operand.reg.value) == ZYDIS_REGCLASS_MMX;
  });
}

int values_pushed(ZydisMnemonic mnemonic) {
  const std::string_view name = ZydisMnemonicGetString(mnemonic);
  if (name == "fldcw" || name == "fldenv" || name == "fnop" || name.ends_with("cstp")) return 0;
  if (name.starts_with("fld") || name == "fild" || name == "fbld" || name == "fptan" ||
      name == "fsincos" || name == "fxtract")
    return 1;
  if (name.ends_with("pp")) return -2;
  return name.ends_with('p') || name == "fpatan" || name.starts_with("fyl2x") ? -1 : 0;
}

}  // namespace

void balance_x87_stack(Plan& plan) {
  int level = 0;
  int highest = 0;
  for (const Step& step : plan.steps) {
    if (is_x87(step.decoded.info)) {
      level += values_pushed(step.decoded.info.mnemonic);
      highest = std::max(highest, level);
      plan.x87_depth = std::max(stack_size - highest, 0);
    } else if (!plan.x87_depth && uses_mmx(step.decoded)) {
      plan.x87_depth = 0;
    }
  }
  if (level != 0) plan.note(Change::x87_stack);
  const Bytes leveller = level > 0 ? Bytes{0xdd, 0xd8} : Bytes{0xd9, 0xe8};  // fstp st0, or fld1
  for (int added = 0; added < std::min(std::abs(level), stack_size); ++added)
    plan.steps.emplace_back(leveller, 0);
}

}  // namespace cyclecast::timing
