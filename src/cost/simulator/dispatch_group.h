// Zen's renamer is wider than its schedulers' inputs. It ends a cycle's group early once the group
// has a micro-op for each ALU, or for each address unit. So a run of eight stores takes three
// cycles to rename, although their slots would fit in two, and no other work makes up for it later.
#pragma once

#include <bit>

#include "cost/simulator/operation.h"

namespace cyclecast::cost {

class DispatchGroup {
 public:
  explicit DispatchGroup(const CpuModel& cpu) noexcept
      : most_integer_(std::popcount(cpu.integer_ports())),
        most_accesses_(std::popcount(cpu.units().load)) {}

  /// Adds the operation to the group of this cycle, or else of the next. Returns which.
  Cycle join(const Operation& operation, Cycle cycle) noexcept {
    const int accesses = operation.instruction->has(x86::loads | x86::stores);
    const auto overflows = [](int used, int more, int most) {
      return used > 0 && more > 0 && used + more > most;
    };
    if (cycle == cycle_)
      cycle += overflows(used_.integer, operation.integer_micro_ops, most_integer_) ||
               overflows(used_.accesses, accesses, most_accesses_) ||
               used_.scarce[operation.scarce_port] >= most_scarce;
    if (std::exchange(cycle_, cycle) != cycle) used_ = {};
    used_.integer += operation.integer_micro_ops;
    used_.accesses += accesses;
    used_.scarce[operation.scarce_port] += operation.scarce_port != no_scarce_port;
    return cycle;
  }

 private:
  /// Timed on a Zen 3: two of shifts and multiplies, and two of conditional moves and jumps.
  static constexpr int most_scarce = 2;

  struct Use {
    int integer;
    int accesses;
    std::array<std::uint8_t, no_scarce_port + 1> scarce;
  };

  int most_integer_;
  int most_accesses_;
  Cycle cycle_ = -1;
  Use used_{};
};

}  // namespace cyclecast::cost
