#pragma once

#include <array>
#include <string_view>

#include "x86/zydis.h"

namespace cyclecast::x86 {

/// The name of an instruction's form: "add r64, m64", "lock inc m32", "lea r64, [b+i*s]",
/// "evex vaddps zmm{k}, zmm, m32bcst". Models store forms by these names, so they never change.
///
/// Only lea spells out its address shape. For a memory access the shape has the same effect on
/// every instruction, so the model applies it on top of the form's cost.
class FormName {
 public:
  explicit FormName(const Decoded& decoded) noexcept;

  std::string_view text() const noexcept { return {buffer_.data(), size_}; }

 private:
  void append(std::string_view text) noexcept;
  void append(std::string_view kind, unsigned bits) noexcept;
  void append_register(const ZydisDecodedOperand& operand) noexcept;
  void append_address_shape(const ZydisDecodedOperandMem& address) noexcept;
  void append_memory(const Decoded& decoded, const ZydisDecodedOperand& operand) noexcept;

  std::array<char, 96> buffer_;
  std::size_t size_ = 0;
};

}  // namespace cyclecast::x86
