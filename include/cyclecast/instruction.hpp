// What an instruction reads and writes. A search needs this to find dead code, and to reject a
// candidate that uses a value before setting it. None of it depends on the CPU.
//
//   live = (live & ~effects.registers_written) | effects.registers_read;  // Going backwards.
#pragma once

#include <cyclecast/types.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace cyclecast {

/// A full register: al, ah, ax and eax are all `rax`. zmm5 is `zmm0` + 5, and likewise for masks.
enum class Register : std::uint8_t {
  rax,
  rcx,
  rdx,
  rbx,
  rsp,
  rbp,
  rsi,
  rdi,
  r8,
  r9,
  r10,
  r11,
  r12,
  r13,
  r14,
  r15,
  zmm0 = 16,  ///< Includes xmm0 and ymm0. The first of 32.
  k0 = 48,    ///< The first of 8.
  x87 = 56,   ///< All the x87 and MMX registers as one, since their names move with the stack.
  rip,
  fs,
  gs,
  other,  ///< Anything else, such as a control register, mxcsr, a port or the kernel's state.
  none,
};

/// Register n is bit n.
using RegisterSet = std::uint64_t;

constexpr RegisterSet set_of(Register one) noexcept {
  return one == Register::none ? 0 : RegisterSet{1} << static_cast<int>(one);
}

/// Each flag has the bit that it has in rflags.
using FlagSet = std::uint32_t;

namespace flag {
inline constexpr FlagSet carry = 1 << 0;
inline constexpr FlagSet parity = 1 << 2;
inline constexpr FlagSet adjust = 1 << 4;
inline constexpr FlagSet zero = 1 << 6;
inline constexpr FlagSet sign = 1 << 7;
inline constexpr FlagSet direction = 1 << 10;
inline constexpr FlagSet overflow = 1 << 11;
}  // namespace flag

/// The address is segment + base + index * scale + displacement, with the registers' values from
/// before the instruction. For rip, that value is the next instruction's address.
struct MemoryAccess {
  std::int64_t displacement = 0;
  /// In bytes. It is 0 if the address alone does not say what is touched: for a repeated string
  /// instruction, a gather, `bt` with a register, or an address of 32 bits.
  std::uint16_t size = 0;
  Register segment = Register::none;
  Register base = Register::none;
  Register index = Register::none;
  std::uint8_t scale = 0;
  bool is_read = false;
  bool is_written = false;

  bool operator==(const MemoryAccess&) const = default;
};

/// Implicit operands are included. Anything written partly or conditionally also counts as
/// read: `setc al` and `cmovz eax, ecx` read rax, and `shl eax, cl` reads the flags. An SSE write
/// to all of an xmm register counts as a full write. Zeroing idioms like `xor eax, eax` read
/// nothing.
struct Effects {
  const char* form = "";   ///< As `form_of` returns it.
  std::size_t length = 0;  ///< In bytes.
  RegisterSet registers_read = 0;
  RegisterSet registers_written = 0;
  FlagSet flags_read = 0;
  FlagSet flags_written = 0;
  FlagSet flags_undefined = 0;  ///< Written flags whose value differs between CPUs.
  std::size_t access_count = 0;
  std::array<MemoryAccess, 2> accesses{};

  std::span<const MemoryAccess> memory() const noexcept { return {accesses.data(), access_count}; }
};

/// Describes the instruction at the start of `code`. This decodes it in full, which takes far
/// longer than Predictor::decode, so keep the result beside the decoded instruction.
Result<Effects> effects_of(std::span<const std::uint8_t> code);

/// What models call the instruction, such as "imul r64, r64". The string is never freed.
const char* form_of(const Instruction& instruction);

/// A string literal, such as "rax" or "zmm3".
const char* to_string(Register one) noexcept;

}  // namespace cyclecast
