#include "estimate/measured.h"

#include <cmath>

#include "estimate/run.h"

namespace cyclecast::estimate {
namespace {

/// If the prediction were right, a row's samples would follow a binomial distribution.
void rank_by_difference(std::vector<Shares>& all, double samples) {
  constexpr double least_deviations = 3;
  std::erase_if(all, [](const Shares& one) { return one.measured == 0 && one.predicted == 0; });
  for (Shares& one : all) {
    const double variance = std::max(samples * one.predicted * (1 - one.predicted), 1.0);
    one.is_significant =
        samples * std::abs(one.difference()) > least_deviations * std::sqrt(variance);
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Shares& one) { return std::abs(one.difference()); });
}

}  // namespace

Measured set_against(const Estimate& estimate, const profile::Profile& profile,
                     const profile::RecordedSamples& samples) {
  Measured result{profile.name, 1.0 * samples.count, samples.cycles, samples.seconds};
  double cycles = 0;
  for (const FunctionEstimate& function : estimate.functions) cycles += function.total_cycles();
  for (const FunctionEstimate& function : estimate.functions) {
    Shares whole{.function = &function, .predicted = function.total_cycles() / cycles};
    std::vector<double> in_loops(function.nest.loops.size());
    for (BlockIndex block = 0; const double share : samples.blocks[estimate.index_of(function)]) {
      whole.measured += share;
      if (const LoopIndex loop = function.nest.innermost[block++]; loop != no_loop)
        in_loops[loop] += share;
    }
    result.agreement += std::min(whole.measured, whole.predicted);
    result.functions.push_back(whole);
    for (const LoopEstimate& loop : function.loops())
      result.loops.push_back(
          {&function, loop.index, "", in_loops[loop.index], hot_loop(loop).cycles / cycles});
  }
  for (const auto& [name, share] : samples.unrecorded)
    result.functions.push_back({.unrecorded = name, .measured = share});
  rank_by_difference(result.functions, result.samples);
  rank_by_difference(result.loops, result.samples);
  return result;
}

}  // namespace cyclecast::estimate
