// Neighbouring blocks overlap in the pipeline, so paths are costed and not blocks. A path's cycles
// are shared among its blocks by their instructions, and a block costs the mean of its shares:
//
//   path A B, 90 times, 4 cycles     If each block has one instruction, a run of A costs
//   path A C, 10 times, 8 cycles     (90 × 2 + 10 × 4) / 100 cycles.
#include "estimate/cycles.h"

#include <fmt/core.h>

#include <ranges>

#include "program/flow/paths.h"

namespace cyclecast::estimate {
namespace {

/// A loop's last trip overlaps with what follows it. Without counts that path all but does not
/// count, so that the cycles of an iteration do not depend on a guessed number of trips.
constexpr double weight_of_last_trip = 1e-6;

/// Paths are costed as if a caller and its callee were independent, but in a real run they wait for
/// each other's arguments, results and saved registers. This is fitted to whole programs. It is
/// charged at the return, so that a stub or a tail call on the way does not add it again.
constexpr double lost_at_recorded_call = 4;

std::optional<std::string> why_undecodable(const flow::Function& function) {
  for (const flow::Block& block : function.blocks)
    if (const std::uint64_t end =
            block.instructions.empty() ? block.address : block.instructions.back().end();
        end != block.end())
      return fmt::format("address {:#x}: {}", end,
                         flow::why_undecodable(ByteView(block.code).subspan(end - block.address)));
  return std::nullopt;
}

std::vector<LoopCycles> sum_loops(const flow::Function& function, const LoopNest& nest,
                                  std::span<const Cycles> blocks, Layout layout,
                                  PathCoster& coster) {
  std::vector<LoopCycles> loops(nest.loops.size());
  for (BlockIndex block = 0; block < blocks.size(); ++block)
    if (nest.innermost[block] != no_loop) loops[nest.innermost[block]].own.add(blocks[block]);
  std::vector<double> costliest(loops.size(), -1);
  for (LoopIndex index = loops.size(); index-- > 0;) {
    LoopCycles& loop = loops[index];
    loop.hot_path = {flow::hot_path(function.graph, nest.loops[index]), true};
    if (const auto prediction = coster.cost(loop.hot_path, function, layout))
      loop.own_bottleneck = prediction->bottleneck;
    const double own = loop.own.total();
    for (LoopIndex around = index; around != no_loop; around = nest.loops[around].parent) {
      loops[around].with_inner += own;
      if (own <= costliest[around]) continue;
      costliest[around] = own;
      loops[around].bottleneck = loop.own_bottleneck;
    }
  }
  return loops;
}

}  // namespace

double string_element_cycles(const flow::Block& block) {
  // A move or a fill handles a vector's worth in each cycle.
  constexpr double bytes_per_cycle = 32, cycles_per_search = 2;
  for (const flow::PlacedInstruction& instruction : block.instructions)
    if (const x86::Instruction& operation = instruction.operation;
        operation.has(x86::hidden_address) && operation.has(x86::stores))
      return std::max<int>(operation.access_size, 1) / bytes_per_cycle;
  return cycles_per_search;
}

Result<CoreCycles, std::string> find_core_cycles(const flow::Function& function,
                                                 const LoopNest& nest,
                                                 const Frequencies& frequencies, Layout layout,
                                                 PathCoster& coster) {
  if (const std::optional<std::string> error = why_undecodable(function)) return *error;
  const auto depth_of = [&](BlockIndex block) {
    return nest.innermost[block] == no_loop ? 0 : nest.loops[nest.innermost[block]].depth;
  };
  CoreCycles core;
  std::vector<double> shares(function.blocks.size()), passes(shares.size());
  for (const Path& path : split_into_paths(function, frequencies)) {
    const Result<Prediction, std::string> prediction = coster.cost(path, function, layout);
    if (!prediction) return prediction.error();
    core.has_placeholder |= prediction->has_placeholder;
    double length = 0;
    for (const BlockIndex block : path.blocks) length += function.blocks[block].instructions.size();
    const unsigned depth =
        path.repeats ? std::ranges::min(path.blocks | std::views::transform(depth_of)) : 0;
    for (const BlockIndex block : path.blocks) {
      const bool only_passes_through = !function.is_counted() && depth_of(block) > depth;
      const double weight = path.frequency * (only_passes_through ? weight_of_last_trip : 1);
      passes[block] += weight;
      shares[block] += weight * prediction->cycles * function.blocks[block].instructions.size() /
                       std::max(length, 1.0);
    }
  }
  for (BlockIndex index = 0; index < shares.size(); ++index) {
    const flow::Block& block = function.blocks[index];
    double each = shares[index] / passes[index];
    if (function.is_recorded() && !block.instructions.empty() &&
        block.instructions.back().control == flow::Control::stop)
      each += lost_at_recorded_call;
    core.executions.push_back(each);
    if (block.string_elements > 0)
      each += block.string_elements / std::max(block.count, 1.0) * string_element_cycles(block);
    core.blocks.push_back(frequencies.blocks[index] * each);
  }
  return core;
}

OwnCycles sum_cycles(const flow::Function& function, const LoopNest& nest, const CoreCycles& core,
                     std::vector<Cycles> losses, Layout layout, PathCoster& coster) {
  OwnCycles own{.blocks = std::move(losses),
                .executions = core.executions,
                .has_placeholder = core.has_placeholder};
  for (BlockIndex block = 0; block < own.blocks.size(); ++block) {
    own.blocks[block].core += core.blocks[block];
    own.sum.add(own.blocks[block]);
  }
  own.loops = sum_loops(function, nest, own.blocks, layout, coster);
  return own;
}

}  // namespace cyclecast::estimate
