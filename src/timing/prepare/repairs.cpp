#include "timing/prepare/repairs.h"

#include <algorithm>

#include "timing/prepare/layout.h"
#include "timing/prepare/presets.h"

namespace cyclecast::timing {
namespace {

/// Returns the shortest stride that keeps every access aligned.
std::int64_t short_stride(const Plan& plan) {
  std::int64_t widest = 8;
  for (const Step& step : plan.steps)
    for (const ZydisDecodedOperand& operand : step.decoded.operands())
      if (accesses_memory(step.decoded, operand) && operand.size >= 128)
        widest = std::max<std::int64_t>(widest, operand.size / 8);
  return widest;
}

Bytes store_before_load(const Step& step, std::uint64_t value) {
  for (const ZydisDecodedOperand& operand : step.decoded.operands()) {
    if (!accesses_memory(step.decoded, operand) || !is_read(operand)) continue;
    const ZydisDecodedOperandMem& from = operand.mem;
    ZydisEncoderOperand place = memory_operand(from.base, from.disp.value, operand.size / 8);
    place.mem.index = from.index;
    place.mem.scale = from.scale;
    if (step.target) place = memory_operand(ZYDIS_REGISTER_NONE, step.target, operand.size / 8);
    ZydisEncoderRequest store = request_for(ZYDIS_MNEMONIC_MOV, {place, immediate_operand(value)});
    if (from.segment == ZYDIS_REGISTER_FS || from.segment == ZYDIS_REGISTER_GS)
      store.prefixes = ZYDIS_ATTRIB_HAS_SEGMENT_GS;
    return encode(store);
  }
  return {};
}

std::uint8_t& opcode_of_jump(Step& step) {
  return step.bytes[step.decoded.info.raw.imm[0].offset - 1];
}

std::optional<ZydisMnemonic> unaligned_twin(ZydisMnemonic mnemonic) {
  switch (mnemonic) {
    case ZYDIS_MNEMONIC_MOVAPS: return ZYDIS_MNEMONIC_MOVUPS;
    case ZYDIS_MNEMONIC_MOVAPD: return ZYDIS_MNEMONIC_MOVUPD;
    case ZYDIS_MNEMONIC_MOVDQA: return ZYDIS_MNEMONIC_MOVDQU;
    case ZYDIS_MNEMONIC_VMOVAPS: return ZYDIS_MNEMONIC_VMOVUPS;
    case ZYDIS_MNEMONIC_VMOVAPD: return ZYDIS_MNEMONIC_VMOVUPD;
    case ZYDIS_MNEMONIC_VMOVDQA: return ZYDIS_MNEMONIC_VMOVDQU;
    case ZYDIS_MNEMONIC_VMOVDQA32: return ZYDIS_MNEMONIC_VMOVDQU32;
    case ZYDIS_MNEMONIC_VMOVDQA64: return ZYDIS_MNEMONIC_VMOVDQU64;
    default: return std::nullopt;
  }
}

/// Writes over the step's constant, so that its length stays. The sign and the alignment stay too.
bool cut_constant(Step& step) {
  const auto& raw = step.decoded.info.raw;
  const bool in_address = step.decoded.info.mnemonic == ZYDIS_MNEMONIC_LEA;
  const std::int64_t constant = in_address ? raw.disp.value : raw.imm[0].value.s;
  constexpr std::int64_t line = layout::line;
  if (std::abs(constant) <= line) return false;
  std::int64_t cut = constant % line != 0 ? constant % line : line * constant / std::abs(constant);
  const std::size_t field = in_address ? raw.disp.offset : raw.imm[0].offset;
  for (std::size_t byte = field; byte < step.bytes.size(); ++byte, cut >>= 8)
    step.bytes[byte] = static_cast<std::uint8_t>(cut);
  return true;
}

}  // namespace

std::vector<Bytes> rehearsal_extras(const Plan& plan, const Roles& roles, bool strides_cut) {
  std::vector<Bytes> extras;
  for (const Step& step : plan.steps) {
    const Role role = roles.of_load[extras.size()];
    Bytes& extra = extras.emplace_back();
    if (step.other_conditions) {
      const std::uint8_t opcode = step.bytes[step.decoded.info.raw.imm[0].offset - 1];
      extra = {static_cast<std::uint8_t>(0x70 | ((opcode & 15) ^ 1)), 2, 0x0f, 0x0b};  // ud2
    } else if (const auto value = small_value(role, 0)) {
      extra = store_before_load(step, strides_cut && role.offset ? short_stride(plan) : *value);
    }
  }
  return extras;
}

bool change_condition(Step& step, Plan& plan) {
  if (!step.other_conditions) return false;
  if (step.other_conditions->empty()) {
    step.replace({0x66, 0x90});
    plan.note(Change::erratic_branch);
  } else {
    opcode_of_jump(step) = (opcode_of_jump(step) & 0xf0) | step.other_conditions->back();
    step.other_conditions->pop_back();
  }
  return true;
}

bool allow_misalignment(Step& step, Plan& plan) {
  const std::optional<ZydisMnemonic> twin = unaligned_twin(step.decoded.info.mnemonic);
  if (!twin || step.target) return false;
  ZydisEncoderRequest request = request_for(step.decoded);
  request.mnemonic = *twin;
  if (request.prefixes & ZYDIS_ATTRIB_HAS_SEGMENT_FS)
    request.prefixes ^= ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS;
  step.replace(encode(request));
  plan.note(Change::unaligned_move);
  return true;
}

bool shrink_indices(std::size_t index, Plan& plan) {
  const Step& step = plan.steps[index];
  const std::span operands = step.decoded.visible_operands();
  const auto memory = std::ranges::find_if(operands, [](const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.type == ZYDIS_MEMOP_TYPE_VSIB;
  });
  // An added step has the offset of the one that it serves.
  if (memory == operands.end() || (index > 0 && plan.steps[index - 1].offset == step.offset))
    return false;
  const std::string_view name = step.decoded.mnemonic();
  const bool is_wide = name.find("erq") != name.npos;
  const ZydisEncoderOperand indices = register_operand(memory->mem.index);
  const ZydisMnemonic mnemonic = is_wide ? ZYDIS_MNEMONIC_VPSRLQ : ZYDIS_MNEMONIC_VPSRLD;
  const ZydisEncoderOperand count = immediate_operand(is_wide ? 56 : 24);
  Bytes shift = encode(mnemonic, {indices, indices, count});
  if (shift.empty())
    shift = encode(mnemonic, {indices, register_operand(ZYDIS_REGISTER_K0), indices, count});
  plan.steps.insert(plan.steps.begin() + index, Step(shift, step.offset));
  plan.note(Change::small_indices);
  return true;
}

bool cut_strides(Plan& plan, const Roles& roles, Registers& registers) {
  bool cut = std::ranges::any_of(roles.of_load, &Role::offset);
  for (Step& step : plan.steps) {
    if (!constant_step(step.decoded)) continue;
    const int number = *gpr_number(step.decoded.storage[0]);
    if (!cut_constant(step)) continue;
    cut = true;
    if (plan.counter && plan.counter->gpr == number)
      plan.counter->step = *constant_step(Step(step.bytes, 0).decoded);
  }
  for (int number = 0; number < gpr_count; ++number) {
    const Role role = roles.of_gpr[number];
    if (!role.offset || role.pointer || plan.set_by_user[number]) continue;
    registers.gprs[number] = short_stride(plan);
    cut = true;
  }
  if (cut) plan.note(Change::cut_strides);
  return cut;
}

}  // namespace cyclecast::timing
