#include "cost/bounds/stored_network.h"

#include <bit>

namespace cyclecast::cost {
namespace {

/// The inputs are those of the view, then the bounds, then a few that are common to all views.
constexpr std::size_t view_input_count = 32;
constexpr std::size_t common_input_count = 6;
/// A bound that is added after these still limits the answer, but stored networks do not see it.
constexpr std::size_t seen_bound_count = 10;
static_assert(view_input_count + seen_bound_count + common_input_count == Network::input_count);
static_assert(seen_bound_count <= bound_count);

constexpr float most_input = 2;

void put(Lanes values, float*& next) noexcept {
  values = values < most_input ? values : most_input;
  std::memcpy(std::exchange(next, next + lane_count), &values, sizeof values);
}

float sum_of(Lanes lanes) noexcept { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); }

using Pressures = std::array<Lanes, view_input_count / lane_count>;

Pressures first_pressures(const Renamed& renamed, const CpuModel& cpu) noexcept {
  Pressures pressures;
  for (std::size_t i = 0; i < pressures.size(); ++i)
    pressures[i] = load_lanes(&renamed.work.sets[i * lane_count]) *
                   load_lanes(&cpu.port_shares().front().sets[i * lane_count]);
  return pressures;
}

/// The busiest port's cycles, if each micro-op were shared evenly among those that can run it.
float blind_port_cycles(const Renamed& renamed, const CpuModel& cpu) noexcept {
  std::array<float, max_ports> loads{};
  for (const Step& step : renamed.steps)
    for (const auto& [group, cycles] : cpu.cost(step.port_row).uses)
      for (PortSet ports = cpu.port_sets()[group]; cycles != 0 && ports != 0; ports &= ports - 1)
        loads[std::countr_zero(ports)] += cycles / std::popcount(cpu.port_sets()[group]);
  return std::ranges::max(loads);
}

/// How many port sets are nearly as busy as the largest bound, by three measures of "nearly", and
/// how far a blind choice of ports would be above that bound.
Lanes crowding(const Analysis& analysis, const CpuModel& cpu, float scale) noexcept {
  Lanes sums[3] = {};
  for (const Lanes pressure : first_pressures(analysis.renamed, cpu)) {
    Lanes power = pressure * scale;
    for (Lanes& sum : sums) sum += power *= power;
  }
  return Lanes{sum_of(sums[0]) / 8, sum_of(sums[1]) / 4, sum_of(sums[2]) / 4,
               2 * std::max(blind_port_cycles(analysis.renamed, cpu) * scale - 1, 0.0F)};
}

/// The instructions with each of some traits, for each cycle.
void put_trait_rates(x86::Block block, float scale, float*& next) noexcept {
  using namespace x86;
  using Counts = std::int32_t __attribute__((vector_size(16)));
  constexpr Counts traits[] = {{loads, stores, pushes, pops},
                               {vector, rip_relative, same_sources, reads_destination},
                               {merges, names_rsp, wide_constants, changes_length},
                               {loads_pointer, adds_constant, may_keep_flags, conditional_jump}};
  Counts counts[std::size(traits)] = {};
  for (const x86::Instruction& instruction : block)
    for (std::size_t i = 0; i < std::size(traits); ++i)
      counts[i] -= (traits[i] & static_cast<std::int32_t>(instruction.traits)) != 0;
  for (const Counts count : counts) put(__builtin_convertvector(count, Lanes) * (scale / 2), next);
}

bool moves_pointers(const Renamed& renamed) noexcept {
  return renamed.computes_addresses &&
         std::ranges::any_of(renamed.block, [&](const x86::Instruction& instruction) {
           return instruction.arithmetic != x86::Arithmetic::unknown &&
                  !instruction.has(x86::loads) &&
                  (instruction.written & renamed.carried & x86::location::gprs);
         });
}

void put_work(const Analysis& analysis, const CpuModel& cpu, float scale, float*& next) noexcept {
  const Renamed& renamed = analysis.renamed;
  const Memory& memory = analysis.memory;
  const auto instructions = static_cast<float>(renamed.block.size());
  int portless = 0;
  int complex = 0;
  for (const Step& step : renamed.steps) {
    portless += (step.latency <= 0) & (step.load_latency < 0);
    complex += step.micro_ops > 1;
  }
  put(crowding(analysis, cpu, scale), next);
  put_trait_rates(renamed.block, scale, next);
  put(Lanes{instructions / 4, static_cast<float>(portless) / 2, static_cast<float>(complex),
            renamed.slots - renamed.micro_ops} *
          scale,
      next);
  put(Lanes{memory.other_chunk_stores, memory.split_stores, memory.failed_forwardings * 8,
            static_cast<float>(std::popcount(renamed.carried))} *
          scale,
      next);
  put(Lanes{static_cast<float>(renamed.computes_addresses),
            static_cast<float>(moves_pointers(renamed)),
            static_cast<float>(memory.carried_stores != 0), 1 / instructions},
      next);
}

}  // namespace

float network_share(const Analysis& analysis, const CpuModel& cpu) noexcept {
  const float scale = 1 / analysis.largest_bound;
  Network::Inputs inputs;
  float* next = inputs.data();
  if (cpu.contention->view == Contention::View::work) {
    put_work(analysis, cpu, scale, next);
  } else {
    for (const Lanes pressure : first_pressures(analysis.renamed, cpu)) put(pressure * scale, next);
  }
  for (std::size_t i = 0; i < seen_bound_count; ++i) *next++ = analysis.bounds.cycles[i] * scale;
  *next++ = 1;
  *next++ = std::min(scale, most_input);
  *next++ = analysis.renamed.mode == Mode::loop;
  *next++ = std::min(analysis.prediction.latency * scale / 8, most_input);
  *next++ = std::min(analysis.memory.same_chunk_stores * scale, most_input);
  *next++ = std::min(analysis.memory.forwardings * scale, most_input);
  return cpu.contention->network.share(inputs);
}

}  // namespace cyclecast::cost
