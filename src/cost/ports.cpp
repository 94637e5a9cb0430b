#include "cost/ports.h"

namespace cyclecast::cost {
namespace {

using PressureBlock = std::array<Lanes, CpuModel::pressure_block>;

/// Sums only as many port sets at a time as fit in registers.
inline PressureBlock sum_block(std::span<const Step> steps, const CpuModel& cpu,
                               std::size_t first) noexcept {
  PressureBlock sum{};
  for (const Step& step : steps) {
    const Lanes* pressure = cpu.pressure(step.port_row) + first;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += pressure[i];
  }
  return sum;
}

}  // namespace

float port_bound(std::span<const Step> steps, const CpuModel& cpu) noexcept {
  Lanes busiest{};
  for (std::size_t first = 0; first < cpu.pressure_size(); first += CpuModel::pressure_block) {
    const auto [a, b, c, d] = sum_block(steps, cpu, first);
    busiest = later(busiest, later(later(a, b), later(c, d)));
  }
  return largest(busiest);
}

std::vector<float> port_pressures(std::span<const Step> steps, const CpuModel& cpu) {
  std::vector<float> pressures;
  for (std::size_t first = 0; first < cpu.pressure_size(); first += CpuModel::pressure_block)
    for (const Lanes lanes : sum_block(steps, cpu, first))
      for (std::size_t lane = 0; lane < lane_count; ++lane) pressures.push_back(lanes[lane]);
  pressures.resize(cpu.port_sets().size());
  return pressures;
}

}  // namespace cyclecast::cost
