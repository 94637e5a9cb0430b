#include "tables/sample.h"

#include <algorithm>

#include "x86/describe.h"
#include "x86/forms.h"

namespace cyclecast::tables {
namespace {

bool is_general(x86::Location where) { return where < x86::location::none; }

bool is_vector_or_mask(x86::Location where) {
  return where >= x86::location::first_mask && where != x86::location::sink;
}

}  // namespace

Sample::Sample(std::string form_name, Bytes encoding)
    : name(std::move(form_name)), bytes(std::move(encoding)) {
  x86::decode_full(bytes, decoded);
  instruction = x86::describe(decoded, x86::find_form(name).value_or(0));
}

std::string_view Sample::mnemonic() const {
  const std::string_view whole = decoded.mnemonic();
  return whole.substr(whole.starts_with('v'));
}

bool Sample::is_like(std::span<const std::string_view> starts) const {
  return std::ranges::any_of(starts, [&](auto start) { return mnemonic().starts_with(start); });
}

unsigned Sample::widest_register() const {
  unsigned bits = 0;
  for (const ZydisDecodedOperand& operand : decoded.visible_operands())
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER)
      bits = std::max<unsigned>(
          bits, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand.reg.value));
  return bits;
}

bool Sample::leaves_vectors() const {
  return instruction.operands.results[0] < x86::location::first_mask &&
         std::ranges::any_of(instruction.operands.sources, is_vector_or_mask);
}

bool Sample::enters_vectors() const {
  return is_vector_or_mask(instruction.operands.results[0]) &&
         std::ranges::any_of(instruction.operands.sources, is_general);
}

Samples catalogue_samples() {
  Samples samples;
  for (const x86::Form& form : x86::forms())
    samples.emplace_back(std::string(form.name), from_hex(form.sample));
  return samples;
}

}  // namespace cyclecast::tables
