#include "estimate/events/call_tree.h"

#include <ranges>

namespace cyclecast::estimate {
namespace {

/// A block's instructions cost the same for every caller. Its string elements and events differ.
Totals own_totals(const recording::Context& context, const FunctionEstimate& function,
                  const Prices& prices) {
  const flow::Function& code = *function.code;
  Totals own;
  for (const auto& [index, count] : context.blocks) {
    own.instructions += 1.0 * count * code.blocks[index].instructions.size();
    if (function.error.empty()) own.parts.core += count * function.own.executions[index];
  }
  if (const double all = code.calls * function.instruction_count();
      !function.error.empty() && all > 0)
    own.parts.core = code.calls * function.own.sum.core * own.instructions / all;
  for (const auto& [index, events] : context.events) {
    own.parts.add(prices.of(events, function.events->exposure_of(function.nest.innermost[index])));
    if (function.error.empty())
      own.parts.core += events[Event::string_elements] * string_element_cycles(code.blocks[index]);
    own.counts.add(EventCounts(events));
  }
  own.cycles = own.parts.total();
  return own;
}

bool has_namesake_above(const Context& context, const CallTree& tree) {
  for (std::optional<ContextIndex> above = context.parent; above; above = tree[*above].parent)
    if (const Context& caller = tree[*above];
        caller.is_region == context.is_region &&
        (context.is_region ? caller.name == context.name : caller.function == context.function))
      return true;
  return false;
}

}  // namespace

CallTree cost_contexts(std::span<const recording::Context> contexts,
                       std::span<const FunctionEstimate> functions, const Prices& prices) {
  CallTree tree;
  tree.reserve(contexts.size());
  for (const recording::Context& recorded : contexts) {
    const FunctionEstimate& function = functions[recorded.function];
    const Totals own = own_totals(recorded, function, prices);
    const bool is_region = !recorded.region.empty();
    Context& context = tree.emplace_back(Context{recorded.parent, recorded.function,
                                                 is_region ? recorded.region : function.name,
                                                 is_region, 1.0 * recorded.calls, own, own});
    for (const auto& [block, events] : recorded.events)
      context.clock_reads += events[Event::clock_calls];
    context.is_merged = recorded.is_merged;
    context.is_outermost = !has_namesake_above(context, tree);
  }
  for (const Context& context : tree | std::views::reverse) {
    if (!context.parent) continue;
    tree[*context.parent].whole.add(context.whole);
    tree[*context.parent].clock_reads += context.clock_reads;
  }
  return tree;
}

std::vector<NamedRegion> named_regions(const CallTree& tree) {
  std::vector<NamedRegion> regions;
  for (const Context& context : tree) {
    if (!context.is_region || !context.is_outermost) continue;
    auto region = std::ranges::find(regions, context.name, &NamedRegion::name);
    if (region == regions.end()) region = regions.insert(region, {context.name});
    region->entries += context.calls;
    region->totals.add(context.whole);
  }
  std::ranges::stable_sort(regions, std::greater(),
                           [](const NamedRegion& region) { return region.totals.cycles; });
  return regions;
}

}  // namespace cyclecast::estimate
