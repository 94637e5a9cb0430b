// Samples show where time went, and not which edges were taken. But a block that runs twice as
// often gets about twice the samples for each of its instructions, so that density stands in for
// its count.
//
//        A   8 samples each      B can be reached only from A, so that edge has B's count, 2.
//        | \                     The edge to the join C has the rest of A's, 6.
//        |  B   2 each           The hot path is A, C.
//        | /
//        C   8 each
#include "program/flow/samples.h"

#include <numeric>

namespace cyclecast::flow {
namespace {

/// A loop that holds others is listed only if this much of the run is spent outside them.
constexpr double least_share_of_outer_loop = 0.01;

std::vector<double> block_shares(const Function& function, const Section& section) {
  std::vector<double> shares;
  shares.reserve(function.blocks.size());
  for (const Block& block : function.blocks)
    shares.push_back(std::accumulate(
        section.samples.lower_bound(block.address), section.samples.lower_bound(block.end()), 0.0,
        [](double sum, const auto& instruction) { return sum + instruction.second; }));
  return shares;
}

Graph with_inferred_counts(const Function& function, const std::vector<double>& shares) {
  const Graph& graph = function.graph;
  const auto density = [&](BlockIndex one, BlockIndex other) {
    return (shares[one] + shares[other]) /
           (function.blocks[one].instructions.size() + function.blocks[other].instructions.size());
  };
  const auto is_join = [&](BlockIndex block) { return graph.incoming(block).size() > 1; };
  Graph counted(graph.size());
  for (BlockIndex from = 0; from < graph.size(); ++from) {
    double elsewhere = 0;
    for (const auto& [to, unknown] : graph.edges(from))
      if (!is_join(to)) elsewhere += density(to, to);
    for (const auto& [to, unknown] : graph.edges(from))
      counted.add_edge(
          from, to, is_join(to) ? std::max(density(from, to) - elsewhere, 0.0) : density(to, to));
  }
  return counted;
}

}  // namespace

std::vector<Region> sampled_loops(const Extent& extent, const Function& function,
                                  std::optional<BlockIndex> wanted) {
  std::vector<double> unclaimed = block_shares(function, *extent.section);
  const Graph counted = with_inferred_counts(function, unclaimed);
  std::vector<Loop> loops = find_every_loop(function.graph);
  // A block's samples go to the smallest loop around it.
  std::ranges::stable_sort(loops, {}, [](const Loop& loop) { return loop.blocks.size(); });
  std::vector<Region> regions;
  for (const Loop& loop : loops) {
    double share = 0;
    for (const BlockIndex block : loop.blocks) share += std::exchange(unclaimed[block], 0);
    const bool is_wanted = wanted && loop.contains(*wanted);
    if (!is_wanted && share <= (loop.is_innermost ? 0 : least_share_of_outer_loop)) continue;
    Region region = loop_region(*extent.section, function, loop, hot_path(counted, loop));
    region.share = share;
    if (is_wanted) return {std::move(region)};
    regions.push_back(std::move(region));
  }
  return regions;
}

}  // namespace cyclecast::flow
