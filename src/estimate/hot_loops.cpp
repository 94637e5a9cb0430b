#include "estimate/hot_loops.h"

#include "estimate/parts.h"
#include "estimate/run.h"
#include "program/flow/describe.h"
#include "program/flow/names.h"
#include "support/error.h"

namespace cyclecast::estimate {
namespace {

/// A loop below this share of the run would read 0.0%, so it is listed only if it was asked for.
constexpr double least_listed_share = 0.0005;

flow::Region region_of(const HotLoop& hot, std::span<const Estimate> estimates) {
  const FunctionEstimate& function = *hot.loop.function;
  const Loop& loop = hot.loop.code();
  flow::Region region =
      flow::recorded_loop_region(*function.code, loop, hot.loop.cost().hot_path.blocks);
  region.source_file = function.module->source_files[loop.place.file];
  region.source_line = loop.place.line;
  for (const BlockIndex block : hot.loop.cost().hot_path.blocks)
    for (const flow::PlacedInstruction& one : function.code->blocks[block].instructions)
      region.lines.push_back({function.module->source_files[one.place.file], one.place.line});
  for (const Estimate& estimate : estimates) {
    const FunctionEstimate& same = estimate.functions[estimates.front().index_of(function)];
    std::optional<flow::LoopInRun>& in_run = region.in_run.emplace_back();
    if (!same.error.empty()) continue;
    const HotLoop on_model = hot_loop({&same, hot.loop.index});
    in_run = {.cycles = static_cast<float>(on_model.cycles / on_model.iterations),
              .bottleneck = on_model.loop.cost().own_bottleneck,
              .outside_core = bottleneck_outside_core(on_model.loop)};
  }
  return region;
}

}  // namespace

std::vector<flow::Region> hot_loops(std::span<const Estimate> estimates,
                                    const flow::Selection& selection, const std::string& object) {
  const std::vector<const FunctionEstimate*> all = distinct_functions(estimates.front());
  const std::string& name = all.front()->module->name;
  std::vector<const FunctionEstimate*> chosen = all;
  std::erase_if(chosen, [&](const FunctionEstimate* function) {
    return (!object.empty() && function->code->object != object) ||
           (!selection.symbol.empty() && !flow::matches(selection.symbol, function->name)) ||
           (selection.address && !function->code->block_at(*selection.address));
  });
  if (chosen.empty() && !selection.symbol.empty())
    fail("{}: no function called {} has run", name, selection.symbol);

  const bool is_narrowed = !selection.symbol.empty() || selection.address;
  const Run run = summarize_run(all, chosen, SIZE_MAX);
  std::vector<flow::Region> regions;
  for (const HotLoop& hot : run.loops) {
    const FunctionEstimate& function = *hot.loop.function;
    const double share = hot.cycles / run.totals.cycles;
    if (!is_narrowed && !regions.empty() && share < least_listed_share && object.empty()) break;
    if (selection.address) {
      const LoopIndex around =
          function.nest.innermost[*function.code->block_at(*selection.address)];
      if (around != no_loop && around != hot.loop.index) continue;
    }
    regions.emplace_back(region_of(hot, estimates)).share = share;
  }
  if (regions.empty())
    fail("{}: none of the profile's cycles is in a loop{}", name,
         is_narrowed || !object.empty() ? " of the chosen code" : "");
  return regions;
}

}  // namespace cyclecast::estimate
