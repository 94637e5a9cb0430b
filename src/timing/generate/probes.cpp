#include "timing/generate/probes.h"

#include <algorithm>

namespace cyclecast::timing {
namespace {

/// None of these is an implicit operand of a form that also has explicit ones.
constexpr std::array result_gprs = {8, 9, 10, 11, 12, 13, 14, int{rbx}};
constexpr std::array result_vectors = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
/// The other masks are idle sources.
constexpr std::array result_masks = {0, 1, 2, 4, 0, 1, 2, 4};
/// Distinct, as an instruction with the same register twice may be an idiom.
constexpr std::array idle_gprs = {divisor_gpr, int{rdi}, int{rbp}, divisor_gpr, int{rdi}};
constexpr std::array idle_vectors = {11, 13, 14, 15, 13};
/// The registers that chains run through, in any file.
constexpr int first_register = 8;
constexpr int second_register = 9;

Operands idle_operands(const Pattern& pattern) {
  Operands operands{.index = std::nullopt};
  for (const ZydisDecodedOperand& operand : pattern.decoded.visible_operands()) {
    const bool general = chosen_file(operand) == RegisterFile::general;
    operands.registers[operand.id] = (general ? idle_gprs : idle_vectors)[operand.id];
  }
  if (pattern.decoded.info.mnemonic == ZYDIS_MNEMONIC_LEA) operands.index = rdi;
  return operands;
}

Bytes copy_of(const Pattern& pattern, const Operands& operands) {
  Bytes code = is_division(pattern.decoded) ? division_guard(pattern) : Bytes();
  append(code, instantiate(pattern, operands));
  return code;
}

/// Register `first` of a file, as movq takes it.
ZydisEncoderOperand chain_register(RegisterFile file) {
  return register_operand(file == RegisterFile::general  ? gpr(first_register)
                          : file == RegisterFile::vector ? ZYDIS_REGISTER_XMM8
                          : file == RegisterFile::mmx    ? ZYDIS_REGISTER_MM0
                                                         : ZYDIS_REGISTER_K0);
}

/// Moves register `first` from one file to another, by way of the general one.
Bytes transfer(const Pattern& pattern, RegisterFile from, RegisterFile to) {
  const auto move = [&](RegisterFile file) {
    const bool legacy = pattern.decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    if (file == RegisterFile::mask) return ZYDIS_MNEMONIC_KMOVQ;
    return legacy ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_VMOVQ;
  };
  const ZydisEncoderOperand general = chain_register(RegisterFile::general);
  Bytes code;
  if (from != RegisterFile::general)
    append(code, encode(move(from), {general, chain_register(from)}));
  if (to != RegisterFile::general) append(code, encode(move(to), {chain_register(to), general}));
  return code;
}

Probe round_trip(const Pattern& pattern, const Operands& operands,
                 std::initializer_list<Bytes> back) {
  Probe probe{copy_of(pattern, operands), 1};
  for (const Bytes& code : back) append(probe.bytes, code);
  return probe;
}

/// From a register operand to the result, wherever that goes.
std::optional<Probe> register_chain(const Pattern& pattern, const ZydisDecodedOperand& input) {
  const ZydisDecodedOperand& result = pattern.decoded.storage[0];
  const RegisterFile from = chosen_file(input);
  const RegisterFile to = is_written(result) ? chosen_file(result) : RegisterFile::none;
  const ZydisEncoderOperand general = chain_register(RegisterFile::general);
  Operands operands = idle_operands(pattern);
  operands.registers[input.id] = first_register;

  if (to == from) {
    operands.registers[0] = second_register;
    Probe probe{copy_of(pattern, operands), 2};
    std::swap(operands.registers[0], operands.registers[input.id]);
    append(probe.bytes, copy_of(pattern, operands));
    return probe;
  }
  if (to != RegisterFile::none) {
    operands.registers[0] = first_register;
    return round_trip(pattern, operands, {transfer(pattern, to, from)});
  }
  const Bytes onward = transfer(pattern, RegisterFile::general, from);
  if (result.type == ZYDIS_OPERAND_TYPE_MEMORY && !is_read(result)) {
    const unsigned bits = std::clamp<unsigned>(result.size, 8, 64);
    const Bytes load = encode(bits < 32 ? ZYDIS_MNEMONIC_MOVZX : ZYDIS_MNEMONIC_MOV,
                              {register_operand(gpr(first_register, std::max(bits, 32U))),
                               memory_operand(gpr(operands.base), 0, bits / 8)});
    return round_trip(pattern, operands, {load, onward});
  }
  if (is_written(result) || !(pattern.decoded.info.cpu_flags->modified & ZYDIS_CPUFLAG_CF))
    return std::nullopt;
  return round_trip(pattern, operands,
                    {encode(ZYDIS_MNEMONIC_ADC, {general, immediate_operand(0)}), onward});
}

/// From the address to the result.
Probe address_chain(const Pattern& pattern, RegisterFile result) {
  Operands operands = idle_operands(pattern);
  operands.registers[0] = first_register;
  if (pattern.decoded.info.mnemonic == ZYDIS_MNEMONIC_LEA) {
    operands.base = first_register;
    operands.index = first_register;
    return {copy_of(pattern, operands), 1};
  }
  operands.index = first_register;
  const Bytes to_zero =
      encode(ZYDIS_MNEMONIC_AND, {chain_register(RegisterFile::general), immediate_operand(0)});
  return round_trip(pattern, operands, {transfer(pattern, result, RegisterFile::general), to_zero});
}

/// From a general register to the flags, of a form that also has another result.
Probe flags_chain(const Pattern& pattern, const ZydisDecodedOperand& input) {
  Operands operands = idle_operands(pattern);
  operands.registers[0] = second_register;
  operands.registers[input.id] = first_register;
  const bool sets_carry = pattern.decoded.info.cpu_flags->modified & ZYDIS_CPUFLAG_CF;
  return round_trip(pattern, operands,
                    {encode(sets_carry ? ZYDIS_MNEMONIC_CMOVB : ZYDIS_MNEMONIC_CMOVZ,
                            {register_operand(gpr(first_register)), register_operand(gpr(rdi))})});
}

/// Chains through the second result of a widening multiplication, and through mulx's hidden input.
std::vector<Probe> multiplication_chains(const Pattern& pattern) {
  const x86::Decoded& decoded = pattern.decoded;
  const auto with = [&](std::size_t operand, int number) {
    Operands operands = idle_operands(pattern);
    operands.registers[0] = first_register;
    operands.registers[1] = second_register;
    operands.registers[operand] = number;
    return Probe{copy_of(pattern, operands), 1};
  };
  if (decoded.info.mnemonic == ZYDIS_MNEMONIC_MULX)
    return {with(0, rdx), with(1, rdx), with(2, second_register)};
  const bool widens = (decoded.info.mnemonic == ZYDIS_MNEMONIC_MUL ||
                       decoded.info.mnemonic == ZYDIS_MNEMONIC_IMUL) &&
                      decoded.info.operand_count_visible == 1;
  if (widens && chosen_file(decoded.storage[0]) == RegisterFile::general) return {with(0, rdx)};
  return {};
}

/// Chains from a vector source through an integer addition, and through a multiplication of floats.
std::vector<Probe> bypass_chains(const Pattern& pattern, const ZydisDecodedOperand& input) {
  const bool legacy = pattern.decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
  Operands operands = idle_operands(pattern);
  operands.registers[0] = second_register;
  operands.registers[input.id] = first_register;
  // A legacy instruction overwrites an input, so there the chain stays in one register.
  const bool in_place = legacy && is_read(pattern.decoded.storage[0]);
  if (in_place) operands = idle_operands(pattern);
  if (legacy) operands.registers[0] = first_register;
  const auto xmm = [](int number) {
    return register_operand(ZydisRegisterEncode(ZYDIS_REGCLASS_XMM, number));
  };
  std::vector<Probe> probes;
  for (const auto& [old_one, new_one] : {std::pair{ZYDIS_MNEMONIC_PADDD, ZYDIS_MNEMONIC_VPADDD},
                                         std::pair{ZYDIS_MNEMONIC_MULPS, ZYDIS_MNEMONIC_VMULPS}}) {
    const Bytes back = legacy
                           ? encode(old_one, {xmm(first_register), xmm(11)})
                           : encode(new_one, {xmm(first_register), xmm(second_register), xmm(11)});
    probes.emplace_back(round_trip(pattern, operands, {back})).kind = Probe::bypass;
  }
  return probes;
}

/// The probes that only a form of registers alone, and with no mask, needs.
void add_register_probes(const Pattern& pattern, std::vector<Probe>& probes) {
  const x86::Decoded& decoded = pattern.decoded;
  if (pattern.accesses_memory || decoded.info.avx.mask.mode > ZYDIS_MASK_MODE_DISABLED) return;
  const RegisterFile file = chosen_file(decoded.storage[0]);
  const auto visible = decoded.visible_operands();
  const auto is_input = [&](const auto& operand) {
    return is_read(operand) && chosen_file(operand) == file;
  };
  const auto inputs = std::ranges::count_if(visible, is_input);
  if (inputs == 0 || file == RegisterFile::none || !is_written(decoded.storage[0])) return;
  const ZydisDecodedOperand& last =
      *std::ranges::find_if(visible.rbegin(), visible.rend(), is_input);
  if (inputs == 2 && last.id + 1U == visible.size()) {
    Operands operands = idle_operands(pattern);
    operands.registers.fill(first_register);
    probes.push_back({copy_of(pattern, operands), 1, Probe::same_sources});
  }
  // The widest units have delays of their own, so those forms keep the domain of their kind.
  if (file == RegisterFile::vector && decoded.info.avx.vector_length < 512)
    std::ranges::move(bypass_chains(pattern, last), std::back_inserter(probes));
  if (file == RegisterFile::general && decoded.info.cpu_flags &&
      (decoded.info.cpu_flags->modified & (ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_ZF)))
    probes.push_back(flags_chain(pattern, last));
}

}  // namespace

std::vector<Bytes> independent_copies(const Pattern& pattern) {
  const auto visible = pattern.decoded.visible_operands();
  const RegisterFile file = visible.empty() ? RegisterFile::none : chosen_file(visible[0]);
  const std::span<const int> results =
      file == RegisterFile::general ? std::span<const int>(result_gprs)
      : file == RegisterFile::mask  ? std::span<const int>(result_masks)
                                    : result_vectors;
  std::vector<Bytes> copies(file == RegisterFile::vector ? results.size() : result_gprs.size());
  for (std::size_t copy = 0; copy < copies.size(); ++copy) {
    Operands operands = idle_operands(pattern);
    for (const ZydisDecodedOperand& operand : visible) {
      if (operand.id == 0 && is_written(operand)) operands.registers[0] = results[copy];
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
        operands.displacement = copy * std::max(operand.size / 8, 8);
    }
    // The dividend would otherwise be the last quotient.
    if (is_division(pattern.decoded)) copies[copy] = {0x48, 0x89, 0xf8};  // mov rax, rdi
    append(copies[copy], copy_of(pattern, operands));
  }
  return copies;
}

std::vector<Probe> probes_for(const Pattern& pattern) {
  std::vector<Probe> probes = {{{}, 0, Probe::throughput}};
  for (const Bytes& copy : independent_copies(pattern)) {
    append(probes[0].bytes, copy);
    ++probes[0].copies;
  }
  const x86::Decoded& decoded = pattern.decoded;
  const ZydisDecodedOperand& result = decoded.storage[0];
  const bool has_operands = decoded.info.operand_count_visible > 0;
  const RegisterFile file =
      has_operands && is_written(result) ? chosen_file(result) : RegisterFile::none;
  const auto updates = [](const auto& operand) { return is_read(operand) && is_written(operand); };
  Operands alone = idle_operands(pattern);
  if (!is_division(decoded)) alone.registers[0] = first_register;
  // Any destination may be a false dependence.
  if (file != RegisterFile::none || std::ranges::any_of(decoded.operands(), updates))
    probes.push_back({copy_of(pattern, alone), 1, Probe::destination});
  // Golden Cove does not rename memory for a short instruction that is repeated with nothing
  // between.
  if (has_operands && result.type == ZYDIS_OPERAND_TYPE_MEMORY && updates(result))
    append(probes.back().bytes, Bytes{0x0f, 0x1f, 0x40, 0});
  if (!has_operands || is_division(decoded)) return probes;

  for (const ZydisDecodedOperand& input : decoded.visible_operands()) {
    if (input.id == 0 ? is_written(input) : !is_read(input) && gpr_number(input)) continue;
    if (chosen_file(input) != RegisterFile::none) {
      if (auto probe = register_chain(pattern, input)) probes.push_back(std::move(*probe));
    } else if (input.type == ZYDIS_OPERAND_TYPE_MEMORY && file != RegisterFile::none &&
               input.mem.type != ZYDIS_MEMOP_TYPE_VSIB) {
      probes.push_back(address_chain(pattern, file));
    }
  }
  if (file == RegisterFile::general && decoded.info.cpu_flags->tested) {
    const Bytes compare = encode(ZYDIS_MNEMONIC_CMP, {chain_register(file), immediate_operand(0)});
    probes.push_back(round_trip(pattern, alone, {compare}));
  }
  std::ranges::move(multiplication_chains(pattern), std::back_inserter(probes));
  add_register_probes(pattern, probes);
  return probes;
}

}  // namespace cyclecast::timing
