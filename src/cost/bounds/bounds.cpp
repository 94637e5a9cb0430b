#include "cost/bounds/bounds.h"

#include <bit>

#include "cost/bounds/fast_model.h"
#include "cost/bounds/stored_network.h"

namespace cyclecast::cost {

namespace {

/// Each function is named by a constant, so that the compiler inlines it.
template <std::size_t... Index>
Bounds work_out(const Facts& facts, std::index_sequence<Index...> /*all*/) noexcept {
  return {
      {std::integral_constant<float (*)(const Facts&), all_bounds[Index].cycles>::value(facts)...}};
}

void find_bounds(const CpuModel& cpu, AnalysisStorage& storage, Analysis& analysis) noexcept {
  add_up(analysis.renamed, cpu);
  analysis.chains = find_chains(analysis.renamed, analysis.memory, cpu.parameters, storage.graph);
  conclude(cpu, analysis);
}

struct Plainly {
  template <auto Stage>
  static auto run(auto&... arguments) noexcept {
    return Stage(arguments...);
  }
};

#if defined(__x86_64__)
/// This gives the same results, with all that a stage calls compiled again for AVX2. The stages
/// stay apart because one function for them all runs out of registers.
struct WithAvx2 {
  template <auto Stage>
  [[gnu::flatten, gnu::target("avx2,bmi,bmi2")]] static auto run(auto&... arguments) noexcept {
    return Stage(arguments...);
  }
};
#endif

template <class Way>
Error run_stages(const Query& query, const CpuModel& cpu, AnalysisStorage& storage,
                 Analysis& analysis) noexcept {
  Renamed& renamed = analysis.renamed;
  if (const Error error = Way::template run<rename>(query, cpu, storage, renamed); error != Error{})
    return error;
  if (needs_addresses(renamed))
    Way::template run<find_addresses>(renamed, cpu, storage.stores, analysis.memory);
  Way::template run<find_bounds>(cpu, storage, analysis);
  return {};
}

}  // namespace

void conclude(const CpuModel& cpu, Analysis& analysis) noexcept {
  auto& [renamed, memory, chains, bounds, largest, prediction] = analysis;
  choose_supply(renamed, cpu.parameters);
  bounds = work_out({renamed, memory, chains, cpu, cpu.parameters},
                    std::make_index_sequence<bound_count>());

  float cycles = 0;
#pragma GCC unroll 16
  for (const float bound : bounds.cycles) cycles = std::max(cycles, bound);
  // Of equal bounds, the one latest in the pipeline says most about the code.
  unsigned reached = 0;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < bound_count; ++i)
    reached |= unsigned{bounds.cycles[i] >= cycles} << i;

  largest = prediction.cycles = cycles;
  prediction.latency = std::max(chains.latency, 1.0F);
  prediction.bottleneck = static_cast<Bottleneck>(std::bit_width(reached) - 1);
  prediction.mode = renamed.mode;
  prediction.has_placeholder = renamed.has_placeholder;
  if (!cpu.contention)
    prediction.cycles = fast_cycles(analysis, cpu);
  else if (cpu.contention->covers(renamed.mode))
    prediction.cycles += cycles * network_share(analysis, cpu);
}

Error analyse(const Query& query, const CpuModel& cpu, AnalysisStorage& storage,
              Analysis& analysis) noexcept {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return run_stages<WithAvx2>(query, cpu, storage, analysis);
#endif
  return analyse_plainly(query, cpu, storage, analysis);
}

Error analyse_plainly(const Query& query, const CpuModel& cpu, AnalysisStorage& storage,
                      Analysis& analysis) noexcept {
  return run_stages<Plainly>(query, cpu, storage, analysis);
}

}  // namespace cyclecast::cost
