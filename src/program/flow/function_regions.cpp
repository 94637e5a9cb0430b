#include "program/flow/function_regions.h"

#include <fmt/core.h>

#include "program/flow/samples.h"
#include "support/plural.h"

namespace cyclecast::flow {
namespace {

/// Whether its only jumps are branches to somewhere else.
bool is_straight(const Function& function) {
  for (BlockIndex block = 0; block + 1 < function.blocks.size(); ++block)
    if (function.blocks[block].instructions.back().control != Control::branch ||
        function.graph.edges(block).size() != 1)
      return false;
  return true;
}

Region snippet_region(const Section& section, const Function& function) {
  std::vector<PlacedInstruction> all;
  for (const Block& block : function.blocks)
    std::ranges::copy(block.instructions, std::back_inserter(all));
  Region region = straight_region(section, "", block_of(section, all));
  region.name = "block";
  const std::string_view destination = section.origin->destination(all.back().address);
  if (function.blocks.size() > 1) region.notes.emplace_back("Assumed path: no branch is taken.");
  if (all.back().control == Control::branch && !destination.empty())
    region.notes.push_back(fmt::format(
        "The last branch goes to {}, which is not here. If this is a loop, put that label first.",
        destination));
  return region;
}

std::vector<Region> block_regions(const Extent& extent, const Function& function) {
  if (!extent.symbol && is_straight(function)) return {snippet_region(*extent.section, function)};
  std::vector<Region> regions;
  for (const Block& block : function.blocks) {
    Region& region = regions.emplace_back(straight_region(*extent.section, function.symbol, block));
    if (function.blocks.size() == 1 && !region.function.empty()) region.name = region.function;
  }
  return regions;
}

/// A branch back to the top is taken if the rest of the path makes a call. That is how JITs poll
/// for interrupts, and where compilers put a call that is rarely made.
Path assumed_path(const Function& function, const Loop& loop) {
  Path path = hot_path(function.graph, loop);
  const auto goes_back = [&](BlockIndex block) {
    return std::ranges::count(function.graph.edges(block), path.front(), &Edge::target) > 0;
  };
  const auto calls = [&](BlockIndex block) { return !function.blocks[block].calls.empty(); };
  if (const auto last = std::find_if(std::ranges::find(path, loop.header), path.end(), goes_back);
      last != path.end() && std::any_of(last + 1, path.end(), calls))
    path.erase(last + 1, path.end());
  return path;
}

std::optional<BlockIndex> selected_block(const Section& section, const Function& function,
                                         const Selection& selection) {
  const auto offset =
      selection.address ? section.origin->offset_of(*selection.address) : std::nullopt;
  return offset ? function.block_at(*offset) : std::nullopt;
}

}  // namespace

std::vector<Region> regions_of(const Extent& extent, const Disassembly& code,
                               const Selection& selection) {
  const Function& function = code.function;
  if (function.blocks.empty()) return {};
  const Section& section = *extent.section;
  const std::optional<BlockIndex> wanted = selected_block(section, function, selection);
  if (!section.samples.empty()) return sampled_loops(extent, function, wanted);
  std::vector<Loop> loops = find_every_loop(function.graph);
  std::erase_if(loops, [](const Loop& loop) { return !loop.is_innermost; });
  if (loops.empty() && selection.loops_only) return {};
  const auto region_of = [&](const Loop& loop) {
    return loop_region(section, function, loop, assumed_path(function, loop));
  };
  for (const Loop& loop : loops)
    if (wanted && loop.contains(*wanted)) return {region_of(loop)};

  std::ranges::sort(loops, {}, &Loop::header);
  std::vector<Region> regions;
  std::size_t outside = 0;
  for (const Block& block : function.blocks) outside += block.instructions.size();
  for (const Loop& loop : loops) {
    regions.push_back(region_of(loop));
    for (const BlockIndex block : loop.blocks)
      outside -= function.blocks[block].instructions.size();
  }
  if (loops.empty()) regions = block_regions(extent, function);

  // What is left out of the whole function is said once, with its first region.
  std::vector<std::string>& notes = regions.front().notes;
  if (code.data_bytes > 0)
    notes.push_back(fmt::format("Left out: {} bytes that no jump leads to and that are not code.",
                                code.data_bytes));
  if (!loops.empty() && outside > 0)
    notes.push_back(fmt::format("Left out: {} outside the innermost loop{}.",
                                pluralize(outside, "instruction"), loops.size() == 1 ? "" : "s"));
  return regions;
}

}  // namespace cyclecast::flow
