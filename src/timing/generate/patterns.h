// Lists the instruction forms that can be timed, and encodes them with chosen operands.
#pragma once

#include <array>
#include <span>

#include "timing/encoding.h"
#include "x86/features.h"
#include "x86/forms.h"

namespace cyclecast::timing {

struct Pattern {
  x86::FormId form;
  x86::Decoded decoded;  ///< The catalogue's sample of the form.
  ZydisEncoderRequest request;
  bool accesses_memory;
};

/// Returns the CPU's forms that are neither control flow nor system instructions, in the
/// catalogue's order. It takes some milliseconds.
std::vector<Pattern> timeable_forms(const x86::Features& features);
/// Returns the host's forms, which are found only once.
std::span<const Pattern> timeable_forms();

enum class RegisterFile { none, general, vector, mmx, mask };

/// Returns `none` unless the operand is a register that the encoding is free to choose.
RegisterFile chosen_file(const ZydisDecodedOperand& operand);

struct Operands {
  /// Each visible operand that has a chosen_file takes its register's number from here.
  std::array<int, ZYDIS_ENCODER_MAX_OPERANDS> registers{};
  /// These four make the address. A lea keeps its shape, and takes only the registers.
  int base = rsi;
  std::optional<int> index;
  std::uint8_t scale = 1;
  std::int64_t displacement = 0;
  /// Immediates of the form's size are cut from these bits.
  std::uint64_t immediate = 3;
};

/// The result is empty if the form cannot take these operands. With rax it may be a shorter form.
Bytes instantiate(const Pattern& pattern, const Operands& operands);

/// Divisions take this register as their divisor, and nothing may write it.
inline constexpr int divisor_gpr = 15;
/// Clears the upper half of the dividend, after which a division by 2 or more cannot fault.
Bytes division_guard(const Pattern& division);

}  // namespace cyclecast::timing
