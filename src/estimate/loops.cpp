// A loop is a strongly connected component, and its header the block by which it is mostly entered.
// Without the edges to that header, the components that remain are the loops inside it.
#include "estimate/loops.h"

#include <numeric>

namespace cyclecast::estimate {
namespace {

/// Threaded interpreters would otherwise nest once for each of their handlers.
constexpr unsigned deepest_nest = 12;

double inflow(BlockIndex block, const Loop& loop, const Function& function,
              const NodeLists& predecessors) {
  double sum = block == 0;
  for (const BlockIndex from : predecessors[block]) {
    if (loop.contains(from)) continue;
    const auto& successors = function.blocks()[from].successors;
    for (std::size_t edge = 0; edge < successors.size(); ++edge)
      if (successors[edge].block == block) sum += function.flow.edges[from][edge];
  }
  return sum;
}

/// It ends in a call that does not return, as a failed assertion does.
bool is_dead_end(BlockIndex index, const Function& function) {
  const std::vector<x86::Instruction>& code = function.instructions[index];
  return function.blocks()[index].successors.empty() && !code.empty() &&
         code.back().has(x86::pushes) && code.back().has(x86::always_jumps);
}

/// The last known place in the block that leads back to the header most often, or else in any.
input::Place closing_place(const Loop& loop, const Function& function,
                           const NodeLists& predecessors) {
  const BlockIndex latch = std::ranges::max(predecessors[loop.header], {}, [&](BlockIndex from) {
    return loop.contains(from) ? function.flow.blocks[from] : -1;
  });
  input::Place last;
  for (const BlockIndex block : loop.blocks) {
    for (const input::Place& place : function.blocks()[block].places)
      if (place.line != 0) last = place;
    if (block >= latch && last.line != 0) break;
  }
  return last;
}

void add_loops_inside(const Loop& outer, const Function& function, const NodeLists& predecessors,
                      std::vector<Loop>& loops) {
  NodeLists successors(outer.blocks.size());
  for (std::size_t i = 0; i < outer.blocks.size(); ++i)
    for (const auto& [next, probability] : function.blocks()[outer.blocks[i]].successors)
      if (next != outer.header && outer.contains(next))
        successors[i].push_back(std::ranges::lower_bound(outer.blocks, next) -
                                outer.blocks.begin());

  NodeLists components = strong_components(successors);
  // The compiler's numbers put loops in an order that the layout does not change.
  std::ranges::sort(components, {}, [&](const std::vector<std::uint32_t>& component) {
    return function.blocks()[outer.blocks[component.front()]].id;
  });
  for (const std::vector<std::uint32_t>& component : components) {
    const std::uint32_t first = component.front();
    if (component.size() == 1 && std::ranges::count(successors[first], first) == 0) continue;
    Loop loop{.depth = outer.depth + 1};
    for (const std::uint32_t member : component) loop.blocks.push_back(outer.blocks[member]);
    loop.header = std::ranges::max(loop.blocks, {}, [&](BlockIndex block) {
      return inflow(block, loop, function, predecessors);
    });
    loop.place = closing_place(loop, function, predecessors);
    loops.push_back(loop);
    // Unrolling the outer loop copies this one, and does not widen it.
    loops.back().place.copies = std::max(1U, loop.place.copies / outer.place.copies);
    if (loop.depth < deepest_nest) add_loops_inside(loop, function, predecessors, loops);
  }
}

}  // namespace

Flow compiled_flow(const input::MappedFunction& code) {
  Flow flow;
  for (const input::MappedBlock& block : code.blocks) {
    flow.blocks.push_back(block.frequency);
    std::vector<double>& edges = flow.edges.emplace_back();
    for (const auto& successor : block.successors)
      edges.push_back(block.frequency * successor.probability);
  }
  return flow;
}

NodeLists predecessors_of(const Function& function) {
  NodeLists predecessors(function.blocks().size());
  for (BlockIndex from = 0; from < predecessors.size(); ++from)
    for (const auto& [next, probability] : function.blocks()[from].successors)
      if (predecessors[next].empty() || predecessors[next].back() != from)
        predecessors[next].push_back(from);
  return predecessors;
}

std::vector<Loop> find_loops(const Function& function, const NodeLists& predecessors) {
  Loop whole{.header = static_cast<BlockIndex>(function.blocks().size()), .depth = 0};
  whole.blocks.resize(function.blocks().size());
  std::iota(whole.blocks.begin(), whole.blocks.end(), 0);
  std::vector<Loop> loops;
  add_loops_inside(whole, function, predecessors, loops);
  return loops;
}

double entries_of(const Loop& loop, const Function& function, const NodeLists& predecessors) {
  double sum = 0;
  for (const BlockIndex block : loop.blocks) sum += inflow(block, loop, function, predecessors);
  return sum;
}

std::vector<BlockIndex> exiting_blocks(const Loop& loop, const Function& function) {
  std::vector<BlockIndex> exiting, aborting;
  for (const BlockIndex block : loop.blocks) {
    bool leaves = false, goes_on = false;
    for (const auto& [next, probability] : function.blocks()[block].successors) {
      if (loop.contains(next) || function.blocks()[next].catches) continue;
      leaves = true;
      goes_on |= !is_dead_end(next, function);
    }
    if (leaves) (goes_on ? exiting : aborting).push_back(block);
  }
  return exiting.empty() ? aborting : exiting;
}

bool has_one_exit_test(const Loop& loop, const Function& function) {
  const std::vector<BlockIndex> exiting = exiting_blocks(loop, function);
  const auto is_copy = [&](BlockIndex index) {
    const input::MappedBlock& block = function.blocks()[index];
    return !block.places.empty() && block.places.back().line == loop.place.line &&
           std::ranges::count(block.successors, loop.header,
                              &input::MappedBlock::Successor::block) > 0;
  };
  return exiting.size() == 1 || std::ranges::all_of(exiting, is_copy);
}

}  // namespace cyclecast::estimate
