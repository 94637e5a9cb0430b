// The API of include/cyclecast/instruction.hpp, in C++ and then in C.
#include <cyclecast/cyclecast.h>
#include <cyclecast/instruction.hpp>

#include <string>
#include <vector>

#include "x86/decoder.h"
#include "x86/effects.h"
#include "x86/forms.h"

namespace cyclecast {
namespace {

/// The catalogue's own names do not end in a null character.
const char* form_name(x86::FormId form) {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const x86::Form& each : x86::forms()) all.emplace_back(each.name);
    return all;
  }();
  return names[form].c_str();
}

cyclecast_memory_access access_to_c(const MemoryAccess& access) {
  return {.displacement = access.displacement,
          .size = access.size,
          .segment = static_cast<cyclecast_register>(access.segment),
          .base = static_cast<cyclecast_register>(access.base),
          .index = static_cast<cyclecast_register>(access.index),
          .scale = access.scale,
          .is_read = access.is_read,
          .is_written = access.is_written};
}

}  // namespace

Result<Effects> effects_of(std::span<const std::uint8_t> code) {
  if (code.empty()) return Error{Status::empty_block};
  x86::Instruction instruction;
  if (const Status status = x86::decode_plainly(code, instruction); status != Status::ok)
    return Error{status};
  x86::Decoded decoded;
  x86::decode_full(code, decoded);
  Effects effects = x86::effects_of(decoded);
  effects.form = form_name(instruction.form);
  return effects;
}

const char* form_of(const Instruction& instruction) {
  return form_name(x86::unwrap({&instruction, 1}).front().form);
}

const char* to_string(Register one) noexcept {
  const auto in_family = [&](ZydisRegister zydis_first, Register first) {
    return ZydisRegisterGetString(
        ZydisRegister(zydis_first + static_cast<int>(one) - static_cast<int>(first)));
  };
  if (one < Register::zmm0) return in_family(ZYDIS_REGISTER_RAX, Register::rax);
  if (one < Register::k0) return in_family(ZYDIS_REGISTER_ZMM0, Register::zmm0);
  if (one < Register::x87) return in_family(ZYDIS_REGISTER_K0, Register::k0);
  switch (one) {
    case Register::x87: return "x87";
    case Register::rip: return "rip";
    case Register::fs: return "fs";
    case Register::gs: return "gs";
    case Register::other: return "other";
    default: return "none";
  }
}

}  // namespace cyclecast

static_assert(CYCLECAST_R15 == static_cast<int>(cyclecast::Register::r15));
static_assert(CYCLECAST_NO_REGISTER == static_cast<int>(cyclecast::Register::none));

cyclecast_effects cyclecast_effects_of(const uint8_t* bytes, size_t size) {
  using namespace cyclecast;
  if (!bytes && size > 0) return {.status = CYCLECAST_NULL_ARGUMENT, .form = ""};
  const Result<Effects> effects = effects_of({bytes, size});
  if (!effects)
    return {.status = static_cast<cyclecast_status>(effects.error().status), .form = ""};
  return {.status = CYCLECAST_OK,
          .form = effects->form,
          .length = effects->length,
          .registers_read = effects->registers_read,
          .registers_written = effects->registers_written,
          .flags_read = effects->flags_read,
          .flags_written = effects->flags_written,
          .flags_undefined = effects->flags_undefined,
          .access_count = effects->access_count,
          .accesses = {access_to_c(effects->accesses[0]), access_to_c(effects->accesses[1])}};
}

const char* cyclecast_instruction_form(const cyclecast_instruction* instruction) {
  using namespace cyclecast;
  return instruction ? form_of(*reinterpret_cast<const Instruction*>(instruction)) : "";
}

const char* cyclecast_register_name(cyclecast_register one) {
  return to_string(static_cast<cyclecast::Register>(one));
}
