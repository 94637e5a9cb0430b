// Tells which addresses are the same by running the block on made-up values. Each register starts
// as a different random pointer to the start of a cache line. Moves and additions are done for
// real, and any other result is a hash of its inputs, so equal expressions give equal addresses
// and all others are far apart.
#pragma once

#include <array>

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

inline constexpr Value line_size = 64;

/// A pointer to the start of a line, which depends on every bit of `seed`.
constexpr Value made_up_pointer(Value seed) noexcept {
  seed *= 0x9e3779b97f4a7c15;
  return (seed ^ seed >> 32) * line_size;
}

constexpr bool overlaps(Value first, unsigned first_size, Value second,
                        unsigned second_size) noexcept {
  return second - first + second_size - 1 < first_size + second_size - 1;
}

inline constexpr Value code_address = made_up_pointer(1);

class Registers {
 public:
  /// A function finds its return address on top of an aligned stack.
  explicit Registers(Mode mode) noexcept { move_stack(mode == Mode::call ? -8 : 0); }

  Value operator[](x86::Location where) const noexcept {
    return values_[std::min(where, x86::location::none)];
  }

  /// The address of the instruction's memory operand. `rip` is where it ends.
  Value address(const x86::Instruction& instruction, Value rip) const noexcept {
    return (instruction.has(x86::rip_relative) ? rip : (*this)[instruction.operands.base]) +
           (*this)[instruction.operands.index] * instruction.scale + instruction.displacement;
  }

  /// Moves rsp by `bytes` and returns it.
  Value move_stack(int bytes) noexcept { return values_[x86::location::rsp] += bytes; }

  /// Runs the instruction, given its address and the value there, and returns what it would store.
  Value run(const x86::Instruction& instruction, Value address, Value loaded) noexcept {
    const x86::Operands& operands = instruction.operands;
    const bool in_memory = operands.destination >= x86::location::none;
    const Value left = in_memory ? loaded : values_[operands.destination];
    const Value right =
        instruction.has(x86::loads) && !in_memory ? loaded : (*this)[operands.sources[0]];
    const Value constant = instruction.immediate;
    const Value old = instruction.has(x86::reads_destination | x86::stores) ? left : 0;
    const Value unknown = made_up_pointer(old * 3 + right * 5 + (*this)[operands.sources[1]] * 7 +
                                          constant * 11 + instruction.form);
    // In the order of x86::Arithmetic. Computing them all is faster than a mispredicted switch.
    const std::array<Value, 9> results = {
        unknown,         right,        constant,     left + constant,
        left - constant, left + right, left - right, left << (constant & 63),
        address};
    const Value result = results[static_cast<std::size_t>(instruction.arithmetic)];
    set(operands.results[1], unknown + line_size * line_size);
    set(operands.destination, result);
    return result;
  }

 private:
  static constexpr x86::Location ignored = x86::location::none + 1;

  void set(x86::Location where, Value value) noexcept {
    values_[where < x86::location::none ? where : ignored] = value;
  }

  static constexpr std::array<Value, ignored + 1> initial_values = [] {
    std::array<Value, ignored + 1> values{};
    for (Value i = 0; i < x86::location::none; ++i) values[i] = made_up_pointer(~i);
    return values;
  }();

  std::array<Value, ignored + 1> values_ = initial_values;
};

}  // namespace cyclecast::cost
