#include "cost/bounds/ports.h"

#include <bit>

namespace cyclecast::cost {
namespace {

using WorkBlock = CpuModel::WorkBlock;
constexpr std::size_t vectors_in_block = sizeof(WorkBlock) / sizeof(WideLanes);

const WideLanes* vectors_of(const WorkBlock& block) noexcept {
  return reinterpret_cast<const WideLanes*>(block.sets.data());
}

void add_work(const WorkBlock& work, float share, WorkBlock& sums) noexcept {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < vectors_in_block; ++i)
    reinterpret_cast<WideLanes*>(sums.sets.data())[i] += share * vectors_of(work)[i];
}

bool has_closed_port(const Renamed& renamed, const Parameters& core) noexcept {
  return (renamed.vector_uses & x86::uses_512_bits) && core.port_closed_by_512 >= 0;
}

/// The same sums as those of `add_up`, for any block of port sets and with a port closed.
WorkBlock sum_slowly(const Renamed& renamed, const CpuModel& cpu, std::size_t block) noexcept {
  struct Use {
    PortSet ports;
    float cycles;
  };
  std::array<Use, 2 * max_port_sets> uses;
  Use* end = uses.data();
  const auto add = [&](PortSet ports, float cycles) {
    Use* const use = std::ranges::find(uses.data(), end, ports, &Use::ports);
    if (use == end) *end++ = {ports, 0};
    use->cycles += cycles;
  };
  for (std::size_t i = 0; i < renamed.steps.size(); ++i)
    for_each_use(renamed.steps[i].port_row, renamed.steps[i],
                 closed_port(renamed.block[i], renamed, cpu.parameters), cpu, add);
  if (renamed.is_called) for_each_use(renamed.call.port_row, renamed.call, 0, cpu, add);

  WorkBlock sums{};
  const auto sets = std::span(cpu.port_sets()).subspan(block * sums.sets.size());
  for (const auto& [ports, cycles] : std::span(uses.data(), end))
    for (std::size_t i = 0; i < std::min(sets.size(), sums.sets.size()); ++i)
      sums.sets[i] += (ports & ~sets[i]) == 0 ? cycles : 0;
  return sums;
}

float busiest(const WorkBlock& work, const WorkBlock& shares) noexcept {
  WideLanes most = {};
#pragma GCC unroll 8
  for (std::size_t i = 0; i < vectors_in_block; ++i) {
    const WideLanes cycles = vectors_of(work)[i] * vectors_of(shares)[i];
    most = cycles > most ? cycles : most;
  }
  return largest(
      later(Lanes{most[0], most[1], most[2], most[3]}, Lanes{most[4], most[5], most[6], most[7]}));
}

unsigned loads_of_busiest_bank(const Renamed& renamed) noexcept {
  std::array<unsigned, no_bank + 1> loads{};
  for (const x86::Instruction& instruction : renamed.block) ++loads[bank_of(instruction, renamed)];
  return std::ranges::max(std::span(loads).first<no_bank>());
}

}  // namespace

void add_step(const Step& step, float sign, const CpuModel& cpu, Renamed& renamed) noexcept {
  renamed.micro_ops += sign * step.micro_ops;
  renamed.slots += sign * step.slots;
  add_work(cpu.work(step.port_row), sign, renamed.work);
  add_work(cpu.work(step.extra_row), sign * step.extra_share, renamed.work);
}

void add_up(Renamed& renamed, const CpuModel& cpu) noexcept {
  WideLanes sums[vectors_in_block] = {};
  float micro_ops = 0, slots = 0;
  unsigned extra_rows = 0;
  const WorkBlock* const work = &cpu.work(CpuModel::no_row);
  for (const Step& step : renamed.steps) {
    micro_ops += step.micro_ops;
    slots += step.slots;
    extra_rows |= step.extra_row;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < vectors_in_block; ++i)
      sums[i] += vectors_of(work[step.port_row])[i];
  }
  renamed.micro_ops = micro_ops;
  renamed.slots = slots;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < vectors_in_block; ++i)
    reinterpret_cast<WideLanes*>(renamed.work.sets.data())[i] = sums[i];
  if (extra_rows != 0)
    for (const Step& step : renamed.steps)
      if (step.extra_row != CpuModel::no_row)
        add_work(work[step.extra_row], step.extra_share, renamed.work);
  if (renamed.is_called) add_step(renamed.call, 1, cpu, renamed);
}

float summed_port_bound(const Renamed& renamed, const CpuModel& cpu) noexcept {
  return busiest(renamed.work, cpu.port_shares().front());
}

float port_bound(const Renamed& renamed, const CpuModel& cpu) noexcept {
  const std::span<const WorkBlock> shares = cpu.port_shares();
  float cycles = summed_port_bound(renamed, cpu);
  for (std::size_t block = has_closed_port(renamed, cpu.parameters) ? 0 : 1; block < shares.size();
       ++block)
    cycles = std::max(cycles, busiest(sum_slowly(renamed, cpu, block), shares[block]));
  // Banks matter only where loads are nearly the limit anyway.
  const float interval = cpu.parameters.same_bank_load;
  return interval * renamed.loads > cycles
             ? std::max(cycles, interval * loads_of_busiest_bank(renamed))
             : cycles;
}

float busiest_port_in_turn(const Renamed& renamed, const CpuModel& cpu) noexcept {
  if (cpu.parameters.binds_in_turn * cpu.parameters.binds_integer_ports == 0) return 0;
  float most = 0;
  for (PortSet ports = cpu.integer_ports(); ports != 0; ports &= ports - 1) {
    const WorkBlock& shares = cpu.even_shares(std::countr_zero(ports));
    WideLanes sum = {};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < vectors_in_block; ++i)
      sum += vectors_of(renamed.work)[i] * vectors_of(shares)[i];
    const Lanes halves =
        Lanes{sum[0], sum[1], sum[2], sum[3]} + Lanes{sum[4], sum[5], sum[6], sum[7]};
    most = std::max(most, (halves[0] + halves[1]) + (halves[2] + halves[3]));
  }
  return most;
}

std::vector<float> port_pressures(const Renamed& renamed, const CpuModel& cpu) {
  std::vector<float> pressures;
  for (std::size_t block = 0; block < cpu.port_shares().size(); ++block) {
    const WorkBlock sums = sum_slowly(renamed, cpu, block);
    for (std::size_t i = 0; i < sums.sets.size(); ++i)
      pressures.push_back(sums.sets[i] * cpu.port_shares()[block].sets[i]);
  }
  pressures.resize(cpu.port_sets().size());
  return pressures;
}

}  // namespace cyclecast::cost
