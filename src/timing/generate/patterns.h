// The instruction forms that can be timed, ready to be encoded with other operands.
#pragma once

#include <array>
#include <span>

#include "timing/encoding.h"
#include "x86/features.h"
#include "x86/forms.h"

namespace cyclecast::timing {

struct Pattern {
  x86::FormId form;
  x86::Decoded decoded;  ///< The catalogue's sample.
  ZydisEncoderRequest request;
  bool accesses_memory;
};

/// The forms of a CPU that are neither control flow nor system instructions, in the catalogue's
/// order. It takes some milliseconds.
std::vector<Pattern> timeable_forms(const x86::Features& features);
/// Those of the host, found once.
std::span<const Pattern> timeable_forms();

enum class RegisterFile { none, general, vector, mmx, mask };

/// `none` unless the operand is a register that the encoding is free to choose.
RegisterFile chosen_file(const ZydisDecodedOperand& operand);

struct Operands {
  /// For each visible operand that has a chosen_file, the register's number.
  std::array<int, ZYDIS_ENCODER_MAX_OPERANDS> registers{};
  /// The address. Those of lea keep their shape, and only take their registers from here.
  int base = rsi;
  std::optional<int> index;
  std::uint8_t scale = 1;
  std::int64_t displacement = 0;
  /// Any bits, from which immediates of the form's size are made.
  std::uint64_t immediate = 3;
};

/// Empty if the form cannot take these operands. With rax, it may turn into a shorter form.
Bytes instantiate(const Pattern& pattern, const Operands& operands);

/// The register that divisions take as their divisor, and that nothing may write.
inline constexpr int divisor_gpr = 15;
/// Clears the upper half of the dividend, after which a division by 2 or more cannot fault.
Bytes division_guard(const Pattern& division);

}  // namespace cyclecast::timing
