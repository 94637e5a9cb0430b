#include "cost/bounds/contention_inputs.h"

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
static_assert(sizeof(PressureBlock) == view_input_count * sizeof(float));

constexpr float most_input = 2;

void put(Lanes values, float*& next) noexcept {
  values = values < most_input ? values : most_input;
  std::memcpy(std::exchange(next, next + lane_count), &values, sizeof values);
}

float sum_of(Lanes lanes) noexcept { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); }

/// How many port sets are nearly as busy as the largest bound, by three measures of "nearly", and
/// how far a blind choice of ports would be above that bound.
Lanes crowding(const Analysis& analysis, const CpuModel& cpu, float scale) noexcept {
  Lanes sums[3] = {};
#pragma GCC unroll 8
  for (const Lanes pressure : analysis.pressures) {
    Lanes power = pressure * scale;
#pragma GCC unroll 3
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
#pragma GCC unroll 4
    for (std::size_t i = 0; i < std::size(traits); ++i)
      counts[i] -= (traits[i] & static_cast<std::int32_t>(instruction.traits)) != 0;
#pragma GCC unroll 4
  for (const Counts count : counts) put(__builtin_convertvector(count, Lanes) * (scale / 2), next);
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
            static_cast<float>(renamed.moves_pointers),
            static_cast<float>(memory.carried_stores != 0), 1 / instructions},
      next);
}

}  // namespace

void contention_inputs(const Analysis& analysis, const CpuModel& cpu, float largest,
                       Contention::View view, Network::Inputs& inputs) noexcept {
  const float scale = 1 / largest;
  float* next = inputs.data();
  if (view == Contention::View::work) {
    put_work(analysis, cpu, scale, next);
  } else {
#pragma GCC unroll 8
    for (const Lanes pressure : analysis.pressures) put(pressure * scale, next);
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < seen_bound_count; ++i) *next++ = analysis.bounds[i] * scale;
  *next++ = 1;
  *next++ = std::min(scale, most_input);
  *next++ = analysis.renamed.mode == Mode::loop;
  *next++ = std::min(analysis.prediction.latency * scale / 8, most_input);
  *next++ = std::min(analysis.memory.same_chunk_stores * scale, most_input);
  *next++ = std::min(analysis.memory.forwardings * scale, most_input);
}

}  // namespace cyclecast::cost
