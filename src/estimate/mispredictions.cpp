#include "estimate/mispredictions.h"

#include <numeric>

#include "estimate/versions.h"

namespace cyclecast::estimate {
namespace {

/// Between 15 and 20 on every big x86 core since 2011.
constexpr double misprediction_penalty = 17;
/// The branch history holds about this many iterations.
constexpr double longest_foreseen_loop = 24;

/// How many of the executions that go a branch's less likely ways the hardware mispredicts. It
/// learns patterns, and a predicted 70% mostly stands for a branch that leans hard one way.
double share_mispredicted(input::Frequencies frequencies) {
  return frequencies == input::Frequencies::profile ? 0.4 : 0.15;
}

/// A short loop up to a limit mostly has the limit that it had before, unlike a search.
bool is_exit_foreseen(const Loop& loop) {
  const bool is_counted = loop.trip_source == TripSource::constant ||
                          (loop.trip_source == TripSource::profile && loop.counter.step != 0);
  return is_counted && loop.trips <= longest_foreseen_loop;
}

}  // namespace

std::vector<double> misprediction_cycles(const Function& function) {
  const double penalty = misprediction_penalty * share_mispredicted(function.file->frequencies);
  std::vector<double> cycles;
  cycles.reserve(function.flow.edges.size());
  for (const std::vector<double>& edges : function.flow.edges)
    cycles.push_back(edges.size() < 2 ? 0
                                      : penalty * (std::reduce(edges.begin(), edges.end()) -
                                                   std::ranges::max(edges)));
  for (const Loop& loop : function.loops)
    if (is_exit_foreseen(loop))
      if (const auto exiting = exiting_blocks(loop, function); exiting.size() == 1)
        cycles[exiting.front()] = 0;
  // Their probabilities are the compiler's invention, and they all follow from one trip count.
  for (const BlockIndex block : blocks_around_widest_versions(function)) cycles[block] = 0;
  return cycles;
}

}  // namespace cyclecast::estimate
