// The recorder knows fewer functions than we do, and enters one function at several pieces. So
// several of its scopes can be one context, and a scope can hold blocks of other functions, which
// become its children.
#include "program/recording/context_tree.h"

#include <algorithm>
#include <ranges>

namespace cyclecast::recording {
namespace {

struct BlockEvent {
  flow::BlockIndex block;
  Event event;
  std::uint64_t count;
};

struct ContextNode {
  struct Key {
    std::uint32_t function;
    std::string region;
    bool is_merged;

    auto operator<=>(const Key& other) const = default;
  };

  ContextNode& child(const Key& of) {
    ContextNode& node = children[of];
    node.function = of.function;
    return node;
  }

  std::optional<std::uint32_t> function;  ///< The node above all roots has none.
  std::uint64_t calls = 0, nested_calls = 0;
  // A block can come up many times in each, in any order.
  std::vector<Context::BlockCount> blocks;
  std::vector<BlockEvent> events;
  std::map<Key, ContextNode> children;
};

std::vector<ContextNode*> nodes_of_scopes(const Counts& counts,
                                          std::span<const PieceLayout> layouts, ContextNode& top) {
  std::vector<ContextNode*> nodes;
  for (const Counts::Scope& scope : counts.scopes) {
    ContextNode& parent = scope.parent ? *nodes[*scope.parent] : top;
    const auto function = scope.region.empty() ? layouts[scope.entry].function : parent.function;
    nodes.push_back(function ? &parent.child({*function, scope.region, false}) : &parent);
  }
  return nodes;
}

/// Blocks must come in rising order.
template <class Entry>
Entry& entry_for(flow::BlockIndex block, std::vector<Entry>& list) {
  if (list.empty() || list.back().block != block) list.push_back({block, {}});
  return list.back();
}

void list_children(ContextNode& parent, std::optional<std::uint32_t> position,
                   std::vector<Context>& list) {
  for (auto& [key, node] : parent.children) {
    Context context{position,   key.function,      key.region,
                    node.calls, node.nested_calls, key.is_merged};
    std::ranges::sort(node.blocks, {}, &Context::BlockCount::block);
    for (const auto& [block, count] : node.blocks) entry_for(block, context.blocks).count += count;
    std::ranges::sort(node.events, {}, &BlockEvent::block);
    for (const auto& [block, event, count] : node.events)
      entry_for(block, context.events).events[event] += count;
    list.push_back(std::move(context));
    list_children(node, list.size() - 1, list);
  }
}

}  // namespace

std::vector<Context> context_tree(const Counts& counts, std::span<const PieceLayout> layouts) {
  ContextNode top;
  const std::vector<ContextNode*> nodes = nodes_of_scopes(counts, layouts, top);
  const auto node_of = [&](const Counts::Tally& tally, std::uint32_t function) -> ContextNode& {
    ContextNode& node = *nodes[tally.scope];
    if (node.function == function && !tally.is_merged) return node;
    return node.child({function, "", tally.is_merged});
  };
  for (const Counts::Tally& tally : counts.tallies) {
    const PieceLayout& layout = layouts[tally.piece];
    if (tally.count == 0 || layout.instructions.empty()) continue;
    ContextNode& entered = node_of(tally, layout.instructions[0].second.function);
    entered.calls += tally.calls;
    entered.nested_calls += tally.nested_calls;
    for (const Position& position : layout.instructions | std::views::values)
      if (position.instruction == 0)
        node_of(tally, position.function).blocks.push_back({position.block, tally.count});
  }
  for (const Counts::EventCount& counted : counts.events) {
    const Counts::Tally& tally = counts.tallies[counted.tally];
    for (const auto& [offset, position] : layouts[tally.piece].instructions)
      if (offset == counted.offset)
        node_of(tally, position.function)
            .events.push_back({position.block, counted.event, counted.count});
  }
  std::vector<Context> list;
  list_children(top, std::nullopt, list);
  return list;
}

}  // namespace cyclecast::recording
