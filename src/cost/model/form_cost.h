// What one instruction form costs on one CPU.
#pragma once

#include <cyclecast/types.hpp>

#include <array>
#include <compare>
#include <cstdint>

namespace cyclecast::cost {

/// A latency that means "no such dependence". It is finite, so that sums that include it stay
/// ordered.
inline constexpr float never = -1e30F;

/// Work that any one port of a group can do. A unit that is not pipelined, such as a divider, is a
/// port that is held for several cycles.
struct PortUse {
  std::uint8_t group = 0;
  float cycles = 0;

  auto operator<=>(const PortUse&) const = default;
};

/// Entries with no cycles are unused.
using PortUses = std::array<PortUse, 8>;

/// What the renamer does with an instruction whose operands allow it.
enum class Idiom : std::uint8_t {
  none,
  independent,  ///< It executes, but does not wait for two equal sources: `pcmpeqd xmm0, xmm0`.
  zero,         ///< With two equal sources it needs no port either: `xor eax, eax`.
  move,         ///< It is eliminated, unless it moves a register to itself.
  addition,     ///< The renamer adds its constant, if that is small: `add rax, 8`.
};

/// A group of vector units. A result takes longer to reach another group than its own.
enum class Domain : std::uint8_t {
  any,
  integer,
  floating,
  adder,  ///< Floating-point adders that are quicker to each other than to the multipliers.
};

/// The latency from an input to a result is the input's latency plus the result's delay.
struct FormCost {
  float micro_ops = 1;  ///< Rename slots. A fused load or store adds none.
  float latency = 0;    ///< From the sources, or from the loaded value, to the first result.
  /// From the old value of the destination, be that an operand, a merge or a false dependence.
  float destination_latency = never;
  /// How much later than the first result a second register, or the flags, are ready.
  float second_result_latency = 0;
  float load_latency = 0;  ///< From the address to the loaded value.
  /// How much longer than `latency` each of x86::Operands::sources takes, such as a mask.
  std::array<float, 4> source_delays{};
  Idiom idiom = Idiom::none;
  Domain domain = Domain::any;
  Layer layer = Layer::inferred;
  bool is_placeholder = false;      ///< A guess, with no measurement or LLVM table behind it.
  bool has_measured_ports = false;  ///< If false, the ports were chosen to fit its throughput.
  PortUses uses{};

  auto operator<=>(const FormCost&) const = default;
};

/// Port work that depends on an instruction's operands or neighbours, and so is not in its form's
/// cost.
enum class ExtraWork : std::uint8_t {
  integer_move,   ///< A move that the renamer cannot eliminate.
  vector_move,    ///< The same for a vector register.
  split_load,     ///< The second access of a load that crosses a cache line.
  indexed_store,  ///< It trades the ports for any store address for those that can add an index.
  stack_sync,     ///< The addition that brings rsp up to date after pushes and pops.
  count
};

}  // namespace cyclecast::cost
