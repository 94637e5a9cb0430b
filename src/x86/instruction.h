// What the cost models know about an instruction. None of it depends on the CPU.
#pragma once

#include <cyclecast/types.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace cyclecast::x86 {

/// A form's place in the catalogue. It may differ between releases: files store names.
using FormId = std::uint16_t;

/// Something that a dependence can run through: a whole register or a flag.
using Location = std::uint8_t;

namespace location {
inline constexpr Location first_gpr = 0;
inline constexpr Location rsp = 4;
inline constexpr Location none = 16;  ///< Pads what is read. Nothing writes it.
inline constexpr Location carry = 17;
inline constexpr Location overflow = 18;
inline constexpr Location zero = 19;
inline constexpr Location other_flags = 20;  ///< Sign, parity and adjust: always written together.
inline constexpr Location first_mask = 21;
inline constexpr Location first_vector = 29;
inline constexpr Location x87_status = 61;
inline constexpr Location sink = 62;       ///< Pads what is written. Nothing reads it.
inline constexpr Location first_x87 = 64;  ///< st(0) to st(7), or mm0 to mm7.
inline constexpr Location count = 72;
}  // namespace location

/// One bit for each location before the x87 registers, whose names move with the stack.
using LocationSet = std::uint64_t;

namespace location {
inline constexpr LocationSet gprs = 0xffff;
}

constexpr LocationSet set_of(Location where) noexcept {
  return where < location::first_x87 ? LocationSet{1} << where : 0;
}

constexpr bool is_vector_register(Location where) noexcept {
  return where >= location::first_vector && where < location::x87_status;
}

struct Operands {
  /// Without the address and the destination. An operand has the same place in every instruction
  /// of a form, so that a model can give each place its own latency.
  std::array<Location, 4> sources;
  std::array<Location, 6> results;  ///< Registers come before flags.
  Location destination;  ///< The first register written, or AVX's first source, or `none`.
  Location base;
  Location index;

  bool operator==(const Operands&) const = default;
};

/// The arithmetic that is followed to tell whether two addresses are the same.
enum class Arithmetic : std::uint8_t {
  unknown,
  copy,
  constant,
  add_constant,
  subtract_constant,
  add,
  subtract,
  shift_left,
  address,
};

enum Trait : std::uint32_t {
  no_trait = 0,
  loads = 1 << 0,
  stores = 1 << 1,
  pushes = 1 << 2,          ///< Its store goes to the stack, and moves rsp.
  pops = 1 << 3,            ///< Its load comes from the stack, and moves rsp.
  hidden_address = 1 << 4,  ///< A string instruction, gather or scatter.
  rip_relative = 1 << 5,
  reads_destination = 1 << 6,  ///< It computes with the destination's old value.
  merges = 1 << 7,             ///< It only keeps a part of that value.
  same_sources = 1 << 8,       ///< Like `xor eax, eax` or `vpsubd xmm0, xmm1, xmm1`.
  may_keep_flags = 1 << 9,     ///< A shift by cl, which leaves the flags alone when cl is 0.
  changes_length = 1 << 10,    ///< An operand-size prefix shortens its immediate.
  conditional_jump = 1 << 11,
  always_jumps = 1 << 12,
  direct_jump = 1 << 13,      ///< `immediate` is the distance. Calls are not jumps.
  moves_to_itself = 1 << 14,  ///< Like `mov eax, eax` or `movzx eax, al`.
  adds_constant = 1 << 15,  ///< It sets a 64-bit register to a constant, or to a register plus one.
  vector = 1 << 16,         ///< It has an x87, MMX, vector or mask register operand.
  uses_x87 = 1 << 17,       ///< It has an x87 or MMX register operand.
  swaps = 1 << 18,          ///< xchg of two registers, or fxch.
  names_rsp = 1 << 19,      ///< rsp is a visible operand, or in a visible address.
  wide_constants = 1 << 20,   ///< Its displacement and immediate take over 32 bits.
  may_cross_lines = 1 << 21,  ///< It loads several bytes, from an address that need not be aligned.
  loads_pointer = 1 << 22,    ///< It only loads a register of 32 or 64 bits.
  flagless_shift = 1 << 23,   ///< shlx, shrx or sarx.
  has_assumed_latency = 1 << 24,
  loads_plain_sum = 1 << 25,  ///< Its address is two registers, with no scale or displacement.
  taken = 1 << 26,  ///< A conditional jump that a path takes. The decoder never sets this.
  returns = 1 << 27,
  fences = 1 << 28,           ///< lfence: nothing starts until all before it has finished.
  fuses_with_move = 1 << 29,  ///< A simple operation that updates a register of 32 or 64 bits.
  adds_carry = 1 << 30,       ///< adc or sbb of a register and an immediate byte.
};

/// The kinds of instruction that some core fuses with a conditional jump after them, as bits.
enum Fusion : std::uint8_t {
  fuses_never = 0,
  fuses_test = 1 << 0,
  fuses_cmp = 1 << 1,
  fuses_and = 1 << 2,
  fuses_add_sub = 1 << 3,
  fuses_inc_dec = 1 << 4,
  fuses_or_xor = 1 << 5,
};

/// What an instruction has to do with the upper halves of the vector registers, as bits.
enum VectorUse : std::uint8_t {
  legacy_sse = 1 << 0,  ///< It must keep them.
  avx = 1 << 1,
  dirties_upper = 1 << 2,
  clears_upper = 1 << 3,
  uses_512_bits = 1 << 4,
};

/// The kind of access that an indexed address is for. Some cost a rename slot more.
enum class Indexed : std::uint8_t {
  no,
  load,
  store,
  two_operands,   ///< A load and an operation that updates its other operand.
  three_operands  ///< A load and any other operation.
};

struct [[gnu::may_alias]] Instruction {
  LocationSet read;     ///< The sources and the address, not the destination.
  LocationSet written;  ///< Pushes and pops leave rsp out: the stack engine moves it.
  std::int64_t immediate;
  std::int32_t displacement;
  std::uint32_t traits;
  FormId form;
  Operands operands;
  std::uint8_t length;
  std::uint8_t scale;
  std::uint8_t access_size;  ///< In bytes, up to 64.
  std::uint8_t displacement_size;
  std::uint8_t immediate_size;
  std::int8_t x87_pushes;  ///< Negative for pops.
  Arithmetic arithmetic;
  Indexed indexed;
  std::uint8_t fusion;  ///< Its kind of Fusion, if it is in a form that can fuse.
  /// For a conditional jump, the kinds that Intel's cores fuse with its condition.
  std::uint8_t condition_fuses_with;
  std::uint8_t bytes_after_opcode;
  std::uint8_t vector_use;
  /// One less than the size of a load that may cross a line, and otherwise 0.
  std::uint8_t alignment_mask;
  std::uint16_t
      address_registers;          ///< The general registers that its load or store is addressed by.
  std::uint16_t assumed_latency;  ///< A latency that the user asked to assume.

  bool has(std::uint32_t any_trait) const noexcept { return (traits & any_trait) != 0; }
  bool is_call() const noexcept { return has(pushes) && has(always_jumps); }
  bool operator==(const Instruction&) const = default;
};

using Block = std::span<const Instruction>;

static_assert(sizeof(Instruction) == sizeof(cyclecast::Instruction) &&
              alignof(Instruction) == alignof(cyclecast::Instruction));

/// What the public API's opaque instructions hold.
inline Block unwrap(std::span<const cyclecast::Instruction> block) noexcept {
  return {reinterpret_cast<const Instruction*>(block.data()), block.size()};
}

/// `loop` if the block ends in a jump to its own start, `call` in a return, else `unrolled`.
inline Mode mode_of(Block block) noexcept {
  if (!block.empty() && block.back().has(returns)) return Mode::call;
  if (block.empty() || !block.back().has(direct_jump)) return Mode::unrolled;
  std::int64_t target = block.back().immediate;
  for (const Instruction& instruction : block) target += instruction.length;
  return target == 0 ? Mode::loop : Mode::unrolled;
}

}  // namespace cyclecast::x86
