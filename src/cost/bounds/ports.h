#pragma once

#include <vector>

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// Sums the steps' micro-ops, slots and port work into `renamed`.
void add_up(Renamed& renamed, const CpuModel& cpu) noexcept;

/// Adds one step to those sums, or with a `sign` of -1 takes it away.
void add_step(const Step& step, float sign, const CpuModel& cpu, Renamed& renamed) noexcept;

/// The port that the instruction cannot use because of 512-bit work in the block, or 0.
inline PortSet closed_port(const x86::Instruction& instruction, const Renamed& renamed,
                           const Parameters& core) noexcept {
  const bool is_closed = (renamed.vector_uses & x86::uses_512_bits) &&
                         instruction.vector_use != 0 && core.port_closed_by_512 >= 0;
  return is_closed ? PortSet{1} << static_cast<int>(core.port_closed_by_512) : 0;
}

/// Calls `visit(ports, cycles)` for the work of `row` together with the step's extra work.
template <class Visit>
void for_each_use(CpuModel::Row row, const Step& step, PortSet closed, const CpuModel& cpu,
                  Visit visit) {
  const auto visit_open = [&](std::uint8_t group, float cycles) {
    const PortSet ports = cpu.port_sets()[group];
    if (cycles > 0) visit(ports == closed ? ports : ports & ~closed, cycles);
  };
  // Extra work may be negative, to take the place of some of the row's.
  PortUses extra = cpu.cost(step.extra_row).uses;
  for (auto [group, cycles] : cpu.cost(row).uses) {
    if (cycles == 0) continue;
    if (step.extra_row != CpuModel::no_row)
      for (PortUse& more : extra)
        if (more.group == group) cycles += step.extra_share * std::exchange(more.cycles, 0);
    visit_open(group, cycles);
  }
  if (step.extra_row != CpuModel::no_row)
    for (const auto& [group, cycles] : extra) visit_open(group, step.extra_share * cycles);
}

inline constexpr unsigned bank_bytes = 4;
inline constexpr unsigned no_bank = 64 / bank_bytes;

/// The bank of the cache that a load reads, if it is the same in every iteration. As everywhere, a
/// pointer is taken to start a line.
inline unsigned bank_of(const x86::Instruction& load, const Renamed& renamed) noexcept {
  const bool is_fixed =
      load.has(x86::loads) & !load.has(x86::pops) & !(load.address_registers & renamed.written);
  return is_fixed ? static_cast<unsigned>(load.displacement) / bank_bytes % no_bank : no_bank;
}

/// Cycles per iteration if only the execution ports limited the block.
/// Micro-ops that can run only on a set of ports need at least their number over its size.
float port_bound(const Renamed& renamed, const CpuModel& cpu) noexcept;

/// The part of that bound which the sums show at once. The whole is never less.
float summed_port_bound(const Renamed& renamed, const CpuModel& cpu) noexcept;

/// The cycles of the busiest integer port, if they are given out in turn and so evenly. Otherwise
/// 0.
float busiest_port_in_turn(const Renamed& renamed, const CpuModel& cpu) noexcept;

/// The quotient of `port_bound` for each of the CPU's port sets.
std::vector<float> port_pressures(const Renamed& renamed, const CpuModel& cpu);

}  // namespace cyclecast::cost
