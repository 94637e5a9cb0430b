#include "versions/substitute.h"

#include "timing/encoding.h"

namespace cyclecast::bench {
namespace {

using timing::immediate_operand;
using timing::register_operand;
using timing::request_for;

/// Each pair gives the same bits, in another domain or on other ports.
constexpr std::pair<ZydisMnemonic, ZydisMnemonic> twins[] = {
    {ZYDIS_MNEMONIC_PXOR, ZYDIS_MNEMONIC_XORPS},
    {ZYDIS_MNEMONIC_POR, ZYDIS_MNEMONIC_ORPS},
    {ZYDIS_MNEMONIC_PAND, ZYDIS_MNEMONIC_ANDPS},
    {ZYDIS_MNEMONIC_MOVDQA, ZYDIS_MNEMONIC_MOVAPS},
    {ZYDIS_MNEMONIC_PUNPCKLDQ, ZYDIS_MNEMONIC_UNPCKLPS},
    {ZYDIS_MNEMONIC_VPXOR, ZYDIS_MNEMONIC_VXORPS},
    {ZYDIS_MNEMONIC_VPOR, ZYDIS_MNEMONIC_VORPS},
    {ZYDIS_MNEMONIC_VPAND, ZYDIS_MNEMONIC_VANDPS},
    {ZYDIS_MNEMONIC_VMOVDQA, ZYDIS_MNEMONIC_VMOVAPS},
    {ZYDIS_MNEMONIC_VPSHUFD, ZYDIS_MNEMONIC_VPERMILPS},
    {ZYDIS_MNEMONIC_VPUNPCKLDQ, ZYDIS_MNEMONIC_VUNPCKLPS},
    {ZYDIS_MNEMONIC_VPUNPCKHDQ, ZYDIS_MNEMONIC_VUNPCKHPS},
    {ZYDIS_MNEMONIC_VPUNPCKLQDQ, ZYDIS_MNEMONIC_VUNPCKLPD},
    {ZYDIS_MNEMONIC_VPUNPCKHQDQ, ZYDIS_MNEMONIC_VUNPCKHPD},
    {ZYDIS_MNEMONIC_VPERM2I128, ZYDIS_MNEMONIC_VPERM2F128}};

ZydisEncoderOperand address_of(ZydisRegister base, ZydisRegister index, int scale = 1) {
  const auto whole = [](ZydisRegister reg) {
    return reg == ZYDIS_REGISTER_NONE ? reg : timing::gpr(place_of(reg));
  };
  ZydisEncoderOperand address = timing::memory_operand(whole(base), 0, 8);
  address.mem.index = whole(index);
  address.mem.scale = index == ZYDIS_REGISTER_NONE ? 0 : scale;
  return address;
}

/// For an instruction on whole general registers, after which no flag is needed.
std::vector<Requests> arithmetic_substitutes(const ZydisEncoderRequest& old, int bits) {
  const ZydisEncoderOperand& target = old.operands[0];
  const ZydisEncoderOperand& source = old.operands[1];
  const ZydisRegister reg = target.reg.value;
  const bool from_register = source.type == ZYDIS_OPERAND_TYPE_REGISTER;
  const bool from_immediate = source.type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  const auto lea = [&](const ZydisEncoderOperand& address) {
    return Requests{request_for(ZYDIS_MNEMONIC_LEA, {target, address})};
  };
  switch (old.mnemonic) {
    case ZYDIS_MNEMONIC_ADD:
      if (from_register) return {lea(address_of(reg, source.reg.value))};
      if (!from_immediate) return {};
      return {lea(timing::memory_operand(timing::gpr(place_of(reg)), source.imm.s, 8))};
    case ZYDIS_MNEMONIC_LEA:
      if (source.mem.scale != 1 || source.mem.displacement != 0 ||
          place_of(source.mem.index) == place_of(reg) || source.mem.base == ZYDIS_REGISTER_NONE)
        return {};
      return {{request_for(ZYDIS_MNEMONIC_MOV,
                           {target, register_operand(register_at(place_of(source.mem.base), reg))}),
               request_for(ZYDIS_MNEMONIC_ADD, {target, register_operand(register_at(
                                                            place_of(source.mem.index), reg))})}};
    case ZYDIS_MNEMONIC_SHL:
      if (!from_immediate || source.imm.u > 3) return {};
      return {lea(address_of(ZYDIS_REGISTER_NONE, reg, 1 << source.imm.u))};
    case ZYDIS_MNEMONIC_ROL:
    case ZYDIS_MNEMONIC_ROR: {
      if (!from_immediate) return {};
      const auto right = immediate_operand(
          old.mnemonic == ZYDIS_MNEMONIC_ROR ? source.imm.s : bits - source.imm.s);
      return {{request_for(ZYDIS_MNEMONIC_RORX, {target, target, right})},
              {request_for(ZYDIS_MNEMONIC_SHRD, {target, target, right})}};
    }
    case ZYDIS_MNEMONIC_RORX:
      return {{request_for(ZYDIS_MNEMONIC_MOV, {target, source}),
               request_for(ZYDIS_MNEMONIC_ROR, {target, old.operands[2]})}};
    case ZYDIS_MNEMONIC_ANDN:
      if (old.operands[2].type != ZYDIS_OPERAND_TYPE_REGISTER || old.operands[2].reg.value == reg)
        return {};
      return {{request_for(ZYDIS_MNEMONIC_MOV, {target, source}),
               request_for(ZYDIS_MNEMONIC_NOT, {target}),
               request_for(ZYDIS_MNEMONIC_AND, {target, old.operands[2]})}};
    case ZYDIS_MNEMONIC_XOR:
      if (!from_register || source.reg.value != reg) return {};
      return {{request_for(ZYDIS_MNEMONIC_MOV, {target, immediate_operand(0)})},
              {request_for(ZYDIS_MNEMONIC_AND, {target, immediate_operand(0)})}};
    default: return {};
  }
}

/// Loads a memory source into a free register first, or copies a register source into one.
Requests through_free_register(const Step& step, const Places& live) {
  ZydisEncoderRequest request = request_for(step.decoded);
  if (request.operand_count < 2 || step.decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX ||
      request.operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER)
    return {};
  const bool ends_in_immediate =
      request.operands[request.operand_count - 1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  const int last = request.operand_count - (ends_in_immediate ? 2 : 1);
  const ZydisDecodedOperand& source = step.decoded.operands()[last];
  const ZydisRegister like = request.operands[0].reg.value;
  const bool is_vector = place_of(like) >= first_vector_place;
  if (timing::is_written(source) || !timing::is_read(source) || source.size < 32 ||
      source.size != ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, like))
    return {};
  const bool is_legacy = step.decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
  const ZydisMnemonic move = !is_vector  ? ZYDIS_MNEMONIC_MOV
                             : is_legacy ? ZYDIS_MNEMONIC_MOVUPS
                                         : ZYDIS_MNEMONIC_VMOVUPS;
  const Places taken = live | step.read | step.written;
  const int first = is_vector ? first_vector_place : 0;
  for (int place = first; place < first + 16; ++place) {
    if (taken[place]) continue;
    const ZydisEncoderOperand spare = register_operand(register_at(place, like));
    const ZydisEncoderRequest load =
        request_for(move, {spare, std::exchange(request.operands[last], spare)});
    return {load, request};
  }
  return {};
}

}  // namespace

ZydisRegister register_at(int place, ZydisRegister like) {
  if (place < first_vector_place)
    return timing::gpr(place, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, like));
  return ZydisRegisterEncode(ZydisRegisterGetClass(like), place - first_vector_place);
}

std::vector<Requests> substitutes(const Step& step, const Places& live) {
  const ZydisEncoderRequest old = request_for(step.decoded);
  const ZydisDecodedOperand& target = step.decoded.operands()[0];
  const Places live_flags = live & all_flags;
  std::vector<Requests> found;
  if (old.operand_count >= 2 && timing::gpr_number(target) && target.size >= 32 &&
      live_flags.none())
    found = arithmetic_substitutes(old, target.size);
  const auto rename_to = [&](ZydisMnemonic mnemonic) {
    found.push_back({old});
    found.back()[0].mnemonic = mnemonic;
    found.back()[0].allowed_encodings = ZYDIS_ENCODABLE_ENCODING_DEFAULT;
  };
  for (const auto& [one, other] : twins)
    if (old.mnemonic == one || old.mnemonic == other) rename_to(old.mnemonic == one ? other : one);
  const bool only_carry_is_live = (live_flags >> (first_flag_place + 1)).none();
  if (old.mnemonic == ZYDIS_MNEMONIC_ADC && only_carry_is_live) rename_to(ZYDIS_MNEMONIC_ADCX);
  if (Requests split = through_free_register(step, live); !split.empty()) found.push_back(split);
  return found;
}

}  // namespace cyclecast::bench
