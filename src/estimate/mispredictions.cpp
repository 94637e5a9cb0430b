#include "estimate/mispredictions.h"

#include <cmath>
#include <numeric>
#include <set>

namespace cyclecast::estimate {
namespace {

/// The branch history holds about this many iterations.
constexpr double longest_predicted_loop = 24;
/// The hardware misses this share of the executions that go a branch's less likely ways, since it
/// learns patterns.
constexpr double missed_of_counted = 0.4;
/// A predicted probability of 70% mostly stands for a branch that leans hard one way.
constexpr double missed_of_guessed = 0.15;

/// A short loop up to a limit mostly has the limit that it had before, unlike a search. In a
/// recording, a mean that is a whole number shows that.
bool is_exit_predicted(const Loop& loop, const Trips& trips, const flow::Function& function) {
  constexpr double rounding = 1e-6;
  const bool is_steady =
      function.is_recorded()
          ? std::abs(trips.count - std::round(trips.count)) < rounding
          : trips.source == TripSource::constant ||
                (trips.source == TripSource::profile && loop.metadata.is_counted);
  return is_steady && trips.count <= longest_predicted_loop && loop.exits.size() == 1;
}

/// Returns how often the block's recorded indirect calls go to any but their likeliest callees.
double rarer_callees(const flow::Block& block) {
  std::map<std::uint32_t, double> largest;
  double count = 0;
  for (const flow::Call& call : block.calls) {
    count += call.count;
    largest[call.instruction] = std::max(largest[call.instruction], call.count);
  }
  for (const auto& [instruction, likeliest] : largest) count -= likeliest;
  return count;
}

/// Marks the guards and the narrower versions of unrolled or vectorized loops. Their probabilities
/// are the compiler's invention, and they all follow from one trip count.
std::vector<bool> follows_from_trip_count(const flow::Function& function, const LoopNest& nest) {
  const auto is_widest = [](const Loop& loop) {
    return loop.metadata.copies > 1 && loop.wider_copies == 0;
  };
  std::set<std::pair<std::uint32_t, std::uint32_t>> lines;
  for (const Loop& loop : nest.loops)
    if (is_widest(loop)) lines.emplace(loop.closing.file, loop.closing.line);
  std::vector<bool> marks;
  for (const flow::Block& block : function.blocks) {
    const LoopIndex around = nest.innermost[marks.size()];
    const flow::Place place =
        block.instructions.empty() ? flow::Place() : block.instructions.back().place;
    marks.push_back(lines.contains({place.file, place.line}) &&
                    (around == no_loop || !is_widest(nest.loops[around])));
  }
  return marks;
}

}  // namespace

std::vector<double> find_mispredictions(const flow::Function& function, const LoopNest& nest,
                                        std::span<const Trips> trips,
                                        const Frequencies& frequencies) {
  std::vector<bool> is_predicted = follows_from_trip_count(function, nest);
  for (LoopIndex index = 0; index < nest.loops.size(); ++index)
    if (is_exit_predicted(nest.loops[index], trips[index], function))
      is_predicted[nest.loops[index].exits.front()] = true;
  std::vector<double> missed(function.blocks.size());
  for (BlockIndex block = 0; block < missed.size(); ++block) {
    const std::vector<double>& edges = frequencies.edges[block];
    double unusual =
        function.is_recorded() ? rarer_callees(function.blocks[block]) / function.entry_count : 0;
    if (edges.size() > 1 && !is_predicted[block])
      unusual += std::reduce(edges.begin(), edges.end()) - std::ranges::max(edges);
    missed[block] = unusual * (function.is_counted() ? missed_of_counted : missed_of_guessed);
  }
  return missed;
}

}  // namespace cyclecast::estimate
