// A function is decoded from front to back in runs, each of which ends where control cannot go on.
// A run that no jump so far leads to may be data: if it looks so or does not decode, the sweep
// resumes at the next place that one does lead to.
//
//   0: jz 5      The first run. It promises code at 5.
//   2: ret
//   3: 06 06     Nothing leads here and it does not decode, so it is data.
//   5: ret       The sweep resumes.
//
// The instructions are then cut into blocks after each jump and before each target.
#include "program/flow/disassemble.h"

#include <algorithm>
#include <queue>
#include <span>

#include "program/flow/data.h"
#include "program/flow/no_return.h"
#include "program/flow/switches.h"

namespace cyclecast::flow {
namespace {

using Targets = std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>>;

struct Sweep {
  std::vector<PlacedInstruction> instructions;
  std::optional<std::size_t> undecodable;
  std::size_t data_bytes = 0;
};

/// Appends the run at `offset` and advances it. Returns false if it ends in bytes that do not
/// decode.
bool decode_run(const Extent& extent, std::size_t& offset,
                std::vector<PlacedInstruction>& instructions) {
  const ByteView bytes = extent.section->bytes.first(extent.end);
  while (offset < extent.end) {
    auto instruction = decode(bytes.subspan(offset));
    if (!instruction) return false;
    if (instruction->control == Control::call &&
        never_returns(extent.section->origin->destination(offset)))
      instruction->control = Control::stop;
    instructions.push_back({*instruction, offset});
    offset += instruction->length;
    if (!instruction->falls_through()) break;
  }
  return true;
}

Sweep sweep(const Extent& extent, Targets ahead) {
  Sweep found;
  std::vector<PlacedInstruction>& instructions = found.instructions;
  ahead.push(extent.begin);
  ahead.push(extent.end);
  for (std::size_t offset = extent.begin; offset < extent.end;) {
    while (ahead.top() < offset) ahead.pop();
    offset += padding_length(extent.section->bytes.first(ahead.top()).subspan(offset));
    if (const ByteView unreached = extent.section->bytes.first(ahead.top()).subspan(offset);
        !unreached.empty() && starts_with_data(unreached)) {
      found.data_bytes += unreached.size();
      offset = ahead.top();
      continue;
    }
    const std::size_t start = offset;
    const std::size_t first = instructions.size();
    if (!decode_run(extent, offset, instructions)) {
      if (ahead.top() <= offset) return {.undecodable = offset};
      instructions.resize(first);
      offset = ahead.top();
      found.data_bytes += offset - start;
    }
    for (const PlacedInstruction& instruction : std::span(instructions).subspan(first))
      if (const auto target = instruction.target(instruction.address);
          target && *target >= offset && *target < extent.end)
        ahead.push(*target);
  }
  return found;
}

/// Returns the instruction that `jump` goes to or, if it skips a lock prefix, into.
std::optional<std::size_t> target_index(const Extent& extent,
                                        std::span<const PlacedInstruction> instructions,
                                        const PlacedInstruction& jump) {
  const auto target = jump.target(jump.address);
  if (!target || *target < extent.begin || *target >= instructions.back().end())
    return std::nullopt;
  return std::ranges::upper_bound(instructions, *target, {}, &PlacedInstruction::end) -
         instructions.begin();
}

/// Returns where backward jumps go to what the sweep took for padding or data.
Targets missed_targets(const Extent& extent, std::span<const PlacedInstruction> instructions) {
  Targets missed;
  for (const PlacedInstruction& jump : instructions) {
    const auto target = jump.target(jump.address);
    if (!target || *target > jump.address) continue;
    if (const auto index = target_index(extent, instructions, jump);
        index && instructions[*index].address > *target)
      missed.push(*target);
  }
  return missed;
}

Function cut_into_blocks(const Extent& extent, std::span<const PlacedInstruction> instructions) {
  std::vector<bool> starts_block(instructions.size() + 1);
  starts_block.back() = true;
  for (std::size_t index = 0; index < instructions.size(); ++index) {
    if (instructions[index].ends_block()) starts_block[index + 1] = true;
    if (const auto target = target_index(extent, instructions, instructions[index]))
      starts_block[*target] = true;
  }
  Function function{extent.symbol ? extent.symbol->name : ""};
  std::vector<BlockIndex> block_at(instructions.size());
  for (std::size_t first = 0, next = 1; next <= instructions.size(); ++next) {
    if (!starts_block[next]) continue;
    block_at[first] = function.blocks.size();
    function.blocks.push_back(block_of(*extent.section, instructions.subspan(first, next - first)));
    first = next;
  }

  function.graph = Graph(function.blocks.size());
  for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
    const PlacedInstruction& last = function.blocks[index].instructions.back();
    if (last.falls_through() && index + 1 < function.blocks.size())
      function.graph.add_edge(index, index + 1);
    if (const auto target = target_index(extent, instructions, last))
      function.graph.add_edge(index, block_at[*target]);
  }
  connect_switches(function);
  return function;
}

}  // namespace

Block block_of(const Section& section, std::span<const PlacedInstruction> instructions) {
  const std::size_t begin = instructions.front().address;
  Block block{begin,
              {section.bytes.begin() + begin, section.bytes.begin() + instructions.back().end()},
              {instructions.begin(), instructions.end()}};
  for (std::uint32_t i = 0; i < instructions.size(); ++i)
    if (instructions[i].control == Control::call)
      block.calls.push_back({i, std::string(section.origin->destination(instructions[i].address))});
  return block;
}

Disassembly disassemble(const Extent& extent) {
  Sweep found = sweep(extent, {});
  if (Targets missed = missed_targets(extent, found.instructions); !missed.empty())
    found = sweep(extent, std::move(missed));
  return {cut_into_blocks(extent, found.instructions), found.undecodable, found.data_bytes};
}

}  // namespace cyclecast::flow
