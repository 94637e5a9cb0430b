// One call is followed through the graph, with every block after those that lead to it. A block
// passes on what arrives by the probabilities of its edges. The edges that repeat a loop are not
// followed: instead its header multiplies what arrives by the trips.
//
//   entry ──0.9──▶ loop ──▶ return      With 100 trips, the loop runs 0.9 × 100 times. Its exit
//     └────0.1──────────────▲           must then have the probability 0.01, so that 0.9 leaves.
//
// So first one iteration is followed through each loop, inner ones first, and the probabilities of
// its exits are scaled until they take one iteration in `trips`.
#include "estimate/frequencies.h"

#include <numeric>
#include <ranges>

#include "program/flow/components.h"

namespace cyclecast::estimate {
namespace {

/// No block runs more often, which keeps every product finite.
constexpr double most_executions = 1e100;
/// No edge is less likely, so that any of them can be scaled up.
constexpr double least_probability = 1e-9;
/// Scaling one exit changes how often the next is reached, so loops with several take a few rounds.
constexpr int scaling_rounds = 4;

class FlowSolver {
 public:
  FlowSolver(const flow::Function& function, const LoopNest& nest, std::span<const Trips> trips)
      : function_(function),
        nest_(nest),
        trips_(trips),
        targets_(function.blocks.size()),
        arriving_(targets_.size()),
        counts_(targets_.size()),
        orders_(nest.loops.size() + 1) {
    flow::Graph forward(targets_.size());
    for (BlockIndex from = 0; from < targets_.size(); ++from) {
      probabilities_.push_back(proportions_of(function.graph.edges(from)));
      for (const flow::Edge& edge : function.graph.edges(from)) {
        const BlockIndex to = targets_[from].emplace_back(entered_at(from, edge.target));
        if (!repeats(from, to)) forward.add_edge(from, to);
      }
    }
    const std::vector<flow::Component> last_first = flow::strong_components(forward);
    for (const BlockIndex block : last_first | std::views::reverse | std::views::join) {
      orders_.back().push_back(block);
      for (LoopIndex loop = nest.innermost[block]; loop != no_loop; loop = nest.loops[loop].parent)
        orders_[loop].push_back(block);
    }
  }

  Frequencies solve() && {
    for (const Loop& loop : nest_.loops)
      if (!function_.is_counted() && loop.wider_copies == 0) pass_guards(loop);
    for (int round = 0; round < scaling_rounds; ++round)
      for (LoopIndex loop = nest_.loops.size(); loop-- > 0;)
        if (const double leaving = follow(loop); leaving > 0)
          scale_exits(nest_.loops[loop], 1 / (trips_[loop].count * leaving));
    follow(no_loop);
    for (BlockIndex block = 0; block < counts_.size(); ++block)
      for (double& edge : probabilities_[block]) edge *= counts_[block];
    return {std::move(counts_), std::move(probabilities_)};
  }

 private:
  static std::vector<double> proportions_of(const std::vector<flow::Edge>& edges) {
    double total = 0;
    for (const flow::Edge& edge : edges) total += edge.count;
    std::vector<double> shares;
    shares.reserve(edges.size());
    for (const flow::Edge& edge : edges)
      shares.push_back(total > 0 ? std::max(edge.count / total, least_probability)
                                 : 1.0 / edges.size());
    return shares;
  }

  /// An edge into the middle of a loop is taken to lead to its header, where the trips are counted.
  BlockIndex entered_at(BlockIndex from, BlockIndex to) const {
    for (LoopIndex loop = nest_.innermost[to]; loop != no_loop && !nest_.loops[loop].contains(from);
         loop = nest_.loops[loop].parent)
      to = nest_.loops[loop].header;
    return to;
  }

  LoopIndex headed_by(BlockIndex block) const {
    const LoopIndex loop = nest_.innermost[block];
    return loop != no_loop && nest_.loops[loop].header == block ? loop : no_loop;
  }

  bool repeats(BlockIndex from, BlockIndex to) const {
    return headed_by(to) != no_loop && nest_.loops[headed_by(to)].contains(from);
  }

  /// The compiler puts tests before a loop, on the loop's own line: for no iterations, for too few
  /// to fill a vector, and for arrays that overlap. A trip count is for a call that passes them.
  void pass_guards(const Loop& loop) {
    std::vector<flow::EdgeIndex> before = function_.graph.incoming(loop.header);
    std::erase_if(before, [&](flow::EdgeIndex edge) { return loop.contains(edge.source); });
    for (; before.size() == 1 && nest_.innermost[before[0].source] == loop.parent;
         before = function_.graph.incoming(before[0].source)) {
      const auto [guard, toward] = before[0];
      const auto& code = function_.blocks[guard].instructions;
      std::vector<double>& probabilities = probabilities_[guard];
      const std::uint32_t line = code.empty() ? 0 : code.back().place.line;
      if (probabilities.size() == 2 && (line == loop.closing.line || line == loop.place.line))
        probabilities = toward == 0 ? std::vector{1.0, 0.0} : std::vector{0.0, 1.0};
      else if (probabilities.size() > 1)
        return;
      if (guard == 0 || headed_by(guard) != no_loop) return;
    }
  }

  /// Follows one iteration of the loop, or one call. Returns the share that leaves the loop.
  double follow(LoopIndex index) {
    const Loop* loop = index == no_loop ? nullptr : &nest_.loops[index];
    const std::vector<BlockIndex>& order = loop ? orders_[index] : orders_.back();
    for (const BlockIndex block : order) arriving_[block] = block == (loop ? loop->header : 0);
    double leaving = 0;
    for (const BlockIndex block : order) {
      const LoopIndex inner = headed_by(block);
      const double trips = inner == no_loop || inner == index ? 1 : trips_[inner].count;
      counts_[block] = std::min(arriving_[block] * trips, most_executions);
      for (std::size_t i = 0; i < targets_[block].size(); ++i) {
        const BlockIndex next = targets_[block][i];
        (loop && !loop->contains(next) ? leaving : arriving_[next]) +=
            counts_[block] * probabilities_[block][i];
      }
    }
    return leaving;
  }

  void scale_exits(const Loop& loop, double factor) {
    for (const BlockIndex block : loop.blocks) {
      std::vector<double>& probabilities = probabilities_[block];
      const auto stays = [&](std::size_t i) { return loop.contains(targets_[block][i]); };
      double leaving = 0, staying = 0;
      for (std::size_t i = 0; i < probabilities.size(); ++i)
        (stays(i) ? staying : leaving) += probabilities[i];
      if (leaving == 0 || staying == 0) continue;
      const double scaled = std::min(leaving * factor, 1 - least_probability);
      for (std::size_t i = 0; i < probabilities.size(); ++i)
        probabilities[i] *= stays(i) ? (1 - scaled) / staying : scaled / leaving;
    }
  }

  const flow::Function& function_;
  const LoopNest& nest_;
  std::span<const Trips> trips_;
  std::vector<std::vector<BlockIndex>> targets_;
  std::vector<std::vector<double>> probabilities_;
  std::vector<double> arriving_;
  std::vector<double> counts_;
  std::vector<std::vector<BlockIndex>> orders_;  ///< Each loop's blocks, and last the function's.
};

}  // namespace

Frequencies find_frequencies(const flow::Function& function, const LoopNest& nest,
                             std::span<const Trips> trips) {
  const auto agrees = [&](const Loop& loop, const Trips& own) {
    return own.count == counted_trips(loop, function);
  };
  if (!function.is_counted() || !function.counts_add_up ||
      !std::ranges::equal(nest.loops, trips, agrees))
    return FlowSolver(function, nest, trips).solve();
  Frequencies counted;
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    counted.blocks.push_back(function.blocks[block].count / function.entry_count);
    std::vector<double>& edges = counted.edges.emplace_back();
    for (const flow::Edge& edge : function.graph.edges(block))
      edges.push_back(edge.count / function.entry_count);
  }
  return counted;
}

}  // namespace cyclecast::estimate
