#include "versions/function.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "timing/encoding.h"
#include "versions/arena.h"

namespace cyclecast::bench {
namespace {

const ZydisDecodedOperand* constant_operand(const Step& step) {
  for (const ZydisDecodedOperand& operand : step.decoded.visible_operands())
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.base == ZYDIS_REGISTER_RIP)
      return &operand;
  return nullptr;
}

Bytes with_displacement(const Step& step, std::int32_t displacement) {
  Bytes bytes = step.bytes;
  std::memcpy(&bytes[step.decoded.info.raw.disp.offset], &displacement, sizeof displacement);
  return bytes;
}

void add_register(Step& step, const ZydisDecodedOperand& operand) {
  const int place = place_of(operand.reg.value);
  if (place < 0) return;
  const unsigned whole_bits = place < first_vector_place ? 32 : place < first_mask_place ? 128 : 0;
  const bool keeps_some =
      operand.size < whole_bits || (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE) != 0;
  if (timing::is_read(operand) || keeps_some) step.read.set(place);
  if (timing::is_written(operand)) step.written.set(place);
}

}  // namespace

int place_of(ZydisRegister reg) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
  if (ZydisRegisterGetClass(reg) == ZYDIS_REGCLASS_MASK)
    return first_mask_place + ZydisRegisterGetId(reg);
  switch (ZydisRegisterGetClass(whole)) {
    case ZYDIS_REGCLASS_GPR64: return ZydisRegisterGetId(whole);
    case ZYDIS_REGCLASS_ZMM: return first_vector_place + ZydisRegisterGetId(whole);
    default: return -1;
  }
}

std::optional<Step> make_step(ByteView bytes) {
  Step step;
  if (!ZYAN_SUCCESS(x86::decode_full(bytes, step.decoded))) return std::nullopt;
  step.bytes.assign(bytes.begin(), bytes.begin() + step.decoded.info.length);
  for (const ZydisDecodedOperand& operand : step.decoded.operands()) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) add_register(step, operand);
    if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY) continue;
    for (const ZydisRegister reg : {operand.mem.base, operand.mem.index})
      if (place_of(reg) >= 0) step.read.set(place_of(reg));
  }
  if (const ZydisAccessedFlags* flags = step.decoded.info.cpu_flags) {
    step.read |= Places(flags->tested) << first_flag_place;
    step.written |= Places(flags->modified | flags->set_0 | flags->set_1 | flags->undefined)
                    << first_flag_place;
  }
  if (step.decoded.info.mnemonic == ZYDIS_MNEMONIC_VZEROUPPER) {
    const Places vectors = Places(0xffff) << first_vector_place;
    step.read |= vectors;
    step.written |= vectors;
  }
  return step;
}

std::optional<Function> copy_function(const std::uint8_t* start) {
  Function function;
  std::map<std::pair<const std::uint8_t*, std::size_t>, std::size_t> offsets;
  for (const std::uint8_t* next = start;;) {
    std::optional<Step> step = make_step({next, ZYDIS_MAX_INSTRUCTION_LENGTH});
    if (!step) return std::nullopt;
    next += step->bytes.size();
    if (const ZydisDecodedOperand* operand = constant_operand(*step)) {
      if (!timing::accesses_memory(step->decoded, *operand)) return std::nullopt;
      const std::uint8_t* constant = next + operand->mem.disp.value;
      const std::size_t size = operand->size / 8;
      const std::size_t aligned = (function.constants.size() + size - 1) / size * size;
      const auto [entry, is_new] = offsets.try_emplace({constant, size}, aligned);
      if (is_new) {
        function.constants.resize(aligned);
        timing::append(function.constants, {constant, size});
      }
      step = make_step(with_displacement(*step, static_cast<std::int32_t>(entry->second)));
    }
    if (!step || function.constants.size() > Arena::constants_size) return std::nullopt;
    function.steps.push_back(*step);
    if (step->decoded.info.mnemonic == ZYDIS_MNEMONIC_RET) return function;
    if (step->decoded.info.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE ||
        step->decoded.info.meta.category == ZYDIS_CATEGORY_STRINGOP)
      return std::nullopt;
  }
}

Bytes link(const Function& function) {
  Bytes code;
  for (const Step& step : function.steps) {
    const ZydisDecodedOperand* operand = constant_operand(step);
    const auto to_constants =
        static_cast<std::int32_t>(Arena::constants_offset - code.size() - step.bytes.size());
    timing::append(code, operand ? with_displacement(step, to_constants + operand->mem.disp.value)
                                 : step.bytes);
  }
  return code;
}

std::vector<Places> live_after(const Function& function) {
  // The caller expects rbx, rsp, rbp and r12 to r15 back.
  Places live(0xf038);
  std::vector<Places> result(function.steps.size());
  for (std::size_t i = result.size(); i-- > 0;) {
    result[i] = live;
    live = (live & ~function.steps[i].written) | function.steps[i].read;
  }
  return result;
}

}  // namespace cyclecast::bench
