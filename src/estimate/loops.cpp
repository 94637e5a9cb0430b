// The plugin describes the loops of the optimized IR, and numbers each instruction in the line
// table with the loop that it was in. The back end then moves a few instructions between loops, so
// a loop of the machine code takes the number that most of its own instructions have:
//
//   addl (%rdi), %eax    2
//   movl %esi, %ecx      1      It was sunk from the outer loop.
//   jne  .Linner         2      So this loop has the metadata of loop 2.
#include "estimate/loops.h"

#include <fmt/core.h>

#include <ranges>
#include <set>

#include "program/flow/source_files.h"

namespace cyclecast::estimate {
namespace {

/// A threaded interpreter would nest once for each of its handlers, so the search goes deep only
/// where the compiler has seen as many loops.
unsigned deepest_nest(const flow::Function& function) {
  constexpr std::size_t usual = 12, most = 64;
  return std::clamp(function.loop_metadata ? function.loop_metadata->size() : 0, usual, most);
}

auto places_in(std::span<const BlockIndex> blocks, const flow::Function& function) {
  const auto instructions = [&](BlockIndex block) -> auto& {
    return function.blocks[block].instructions;
  };
  return blocks | std::views::transform(instructions) | std::views::join |
         std::views::transform(&flow::PlacedInstruction::place);
}

/// Returns the last known place in the block that repeats the loop most often, or else in any.
flow::Place closing_place(const Loop& loop, const flow::Function& function) {
  const BlockIndex latch =
      std::ranges::max(function.graph.incoming(loop.header), {}, [&](flow::EdgeIndex edge) {
        return loop.contains(edge.source) ? function.graph.count(edge) : -1;
      }).source;
  flow::Place last;
  for (const BlockIndex block : loop.blocks) {
    for (const flow::PlacedInstruction& instruction : function.blocks[block].instructions)
      if (instruction.place.line != 0) last = instruction.place;
    if (block >= latch && last.line != 0) break;
  }
  return last;
}

/// The line of a library says little, so the first of the user's own stands in for it.
flow::Place users_place(const Loop& loop, const flow::Function& function,
                        const flow::Module& module) {
  if (!flow::is_library_source(module.source_files[loop.closing.file])) return loop.closing;
  std::map<std::uint32_t, std::uint32_t> first_lines;
  for (const flow::Place& place : places_in(loop.blocks, function)) {
    std::uint32_t& first = first_lines.try_emplace(place.file, place.line).first->second;
    first = std::min(first, place.line);
  }
  for (const auto& [file, line] : first_lines)
    if (line != 0 && !flow::is_library_source(module.source_files[file])) return {file, line};
  return loop.closing;
}

std::vector<BlockIndex> exits_of(const Loop& loop, const flow::Function& function) {
  std::vector<BlockIndex> exiting, aborting;
  for (const BlockIndex block : loop.blocks) {
    bool leaves = false, goes_on = false;
    for (const auto& [next, count] : function.graph.edges(block)) {
      if (loop.contains(next) || function.blocks[next].catches) continue;
      leaves = true;
      goes_on |= !function.is_dead_end(next);
    }
    if (leaves) (goes_on ? exiting : aborting).push_back(block);
  }
  return exiting.empty() ? aborting : exiting;
}

/// Returns the number of each loop's metadata, or 0.
std::vector<std::uint32_t> metadata_numbers(const LoopNest& nest, const flow::Function& function) {
  std::vector<std::map<std::uint32_t, double>> votes(nest.loops.size(), {{0, 0}});
  for (BlockIndex block = 0; block < function.blocks.size(); ++block)
    for (const flow::PlacedInstruction& instruction : function.blocks[block].instructions)
      if (const std::uint32_t number = instruction.place.loop;
          nest.innermost[block] != no_loop && number - 1 < function.loop_metadata->size())
        ++votes[nest.innermost[block]][number];
  std::vector<std::uint32_t> numbers;
  numbers.reserve(votes.size());
  for (const auto& own : votes)
    numbers.push_back(
        std::ranges::max_element(own, {}, [](const auto& one) { return one.second; })->first);
  return numbers;
}

void attach_metadata(LoopNest& nest, const flow::Function& function, const flow::Module& module) {
  const std::vector<std::uint32_t> numbers = metadata_numbers(nest, function);
  for (LoopIndex index = 0; index < numbers.size(); ++index) {
    Loop& loop = nest.loops[index];
    // The back end can split one loop into a nest, and then the outer one keeps the metadata.
    if (numbers[index] == 0 || (loop.parent != no_loop && numbers[loop.parent] == numbers[index]))
      continue;
    loop.metadata = (*function.loop_metadata)[numbers[index] - 1];
    const std::string file = loop.metadata.file.substr(loop.metadata.file.rfind('/') + 1);
    for (const flow::Place& place : places_in(loop.blocks, function))
      if (place.line == loop.metadata.line && module.source_files[place.file].ends_with(file))
        loop.place = place;
  }
}

/// Without metadata, a compiler's loops that close on one line are taken for versions of one loop.
void infer_metadata(LoopNest& nest, const flow::Function& function) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, unsigned>, std::uint32_t> sources;
  std::uint32_t count = 0;
  for (Loop& loop : nest.loops) {
    const flow::Place place = loop.closing;
    loop.metadata.source = ++count;
    if (place.line != 0 && !function.is_recorded())
      loop.metadata.source =
          sources.try_emplace({place.file, place.line, loop.depth}, count).first->second;
    // Unrolling the outer loop copies this one, and does not widen it.
    const std::uint32_t outer = loop.parent == no_loop ? 1 : nest.loops[loop.parent].closing.copies;
    loop.metadata.copies = std::max(1U, place.copies / outer);
  }
}

}  // namespace

LoopNest find_loops(const flow::Function& function, const flow::Module& module) {
  LoopNest nest{.innermost = std::vector(function.blocks.size(), no_loop)};
  for (flow::Loop& found : flow::find_loops(function.graph, deepest_nest(function))) {
    Loop& loop = nest.loops.emplace_back(std::move(found));
    loop.parent = nest.innermost[loop.header];
    for (const BlockIndex block : loop.blocks) nest.innermost[block] = nest.loops.size() - 1;
    loop.closing = closing_place(loop, function);
    loop.place = users_place(loop, function, module);
    loop.exits = exits_of(loop, function);
  }
  function.loop_metadata ? attach_metadata(nest, function, module) : infer_metadata(nest, function);

  std::map<std::uint32_t, std::set<std::uint32_t>> widths;
  for (const Loop& loop : nest.loops) widths[loop.metadata.source].insert(loop.metadata.copies);
  for (Loop& loop : nest.loops) {
    const std::set<std::uint32_t>& all = widths[loop.metadata.source];
    if (const auto wider = all.upper_bound(loop.metadata.copies); wider != all.end())
      loop.wider_copies = *wider;
    loop.name = loop.place.line != 0 ? module.name_of(loop.place)
                                     : fmt::format("{:#x}", function.blocks[loop.header].address);
  }
  return nest;
}

}  // namespace cyclecast::estimate
