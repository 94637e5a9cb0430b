// If a function has one indirect jump, every case belongs to it. An interpreter has many, because
// the compiler copies the dispatch to the end of each handler:
//
//   add: add rax, rcx            Each copy reads the same table, and so can go to any handler. Only
//        jmp [rdx + rsi*8]       the edge back to its own is added, which makes each handler a
//        loop:
//   mul: imul rax, rcx           that of a program which repeats one opcode.
//        jmp [rdx + rsi*8]
#include "program/flow/switches.h"

#include <algorithm>
#include <map>

namespace cyclecast::flow {
namespace {

/// The base register of a table of jumps, and its displacement. A known address has no register.
using Table = std::pair<x86::Location, std::int64_t>;

bool ends_in_indirect_jump(const Block& block) {
  return block.instructions.back().control == Control::indirect_jump;
}

/// Returns the table that the last indexed load of the block reads, if that can be told from
/// others.
std::optional<Table> table_of(const Block& block) {
  const auto load = std::find_if(
      block.instructions.rbegin(), block.instructions.rend(), [](const PlacedInstruction& one) {
        return one.operation.has(x86::loads) && one.operation.operands.index != x86::location::none;
      });
  if (load == block.instructions.rend() || load->operation.scale < 4) return std::nullopt;
  const x86::Location base = load->operation.operands.base;
  // In an object file, every table's address is a zero for the linker to fill.
  if (base == x86::location::none && load->operation.displacement == 0) return std::nullopt;
  const auto setter = std::find_if(load + 1, block.instructions.rend(), [&](const auto& one) {
    return (one.operation.written & x86::set_of(base)) != 0;
  });
  if (setter == block.instructions.rend()) return Table(base, load->operation.displacement);
  if (!setter->operation.has(x86::rip_relative)) return std::nullopt;
  return Table(x86::location::none, setter->end() + setter->operation.displacement);
}

/// Returns the nearest block after `start` that ends in an indirect jump.
std::optional<BlockIndex> dispatch_after(const Function& function, BlockIndex start) {
  constexpr std::size_t most_blocks = 64;  // This keeps the time linear.
  std::vector<BlockIndex> reached = {start};
  for (std::size_t next = 0; next < reached.size() && reached.size() < most_blocks; ++next) {
    if (ends_in_indirect_jump(function.blocks[reached[next]])) return reached[next];
    for (const Edge& edge : function.graph.edges(reached[next]))
      if (std::ranges::count(reached, edge.target) == 0) reached.push_back(edge.target);
  }
  return std::nullopt;
}

void connect_handlers(Function& function, std::span<const BlockIndex> cases) {
  // Two switches can find their tables in one register by chance.
  constexpr std::size_t least_copies = 3;
  std::map<Table, std::map<BlockIndex, std::vector<BlockIndex>>> handlers;
  for (const BlockIndex start : cases)
    if (const std::optional<BlockIndex> dispatch = dispatch_after(function, start))
      if (const std::optional<Table> table = table_of(function.blocks[*dispatch]))
        handlers[*table][*dispatch].push_back(start);
  for (const auto& [table, copies] : handlers) {
    if (copies.size() < least_copies) continue;
    for (const auto& [dispatch, starts] : copies)
      for (const BlockIndex start : starts) function.graph.add_edge(dispatch, start);
  }
}

}  // namespace

void connect_switches(Function& function) {
  const std::vector<Block>& blocks = function.blocks;
  const auto jumps = std::ranges::count_if(blocks, ends_in_indirect_jump);
  if (jumps == 0) return;
  std::vector<BlockIndex> cases;
  for (BlockIndex index = 1; index < blocks.size(); ++index)
    if (function.graph.incoming(index).empty()) cases.push_back(index);
  if (jumps > 1) return connect_handlers(function, cases);
  const BlockIndex from = std::ranges::find_if(blocks, ends_in_indirect_jump) - blocks.begin();
  for (const BlockIndex index : cases)
    if (index != from) function.graph.add_edge(from, index);
}

}  // namespace cyclecast::flow
