#include "program/flow/function.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cyclecast::flow {

void Block::append(const Instruction& instruction, ByteView bytes, Place place) {
  instructions.push_back({instruction, end(), place});
  code.insert(code.end(), bytes.begin(), bytes.begin() + instruction.length);
}

Block decode_block(std::uint64_t address, ByteView code) {
  Block block{address, Bytes(code.begin(), code.end())};
  for (std::size_t offset = 0; const auto instruction = decode(code.subspan(offset));) {
    block.instructions.push_back({*instruction, address + offset});
    offset += instruction->length;
  }
  block.instructions.shrink_to_fit();
  return block;
}

bool Function::is_dead_end(BlockIndex block) const {
  const std::vector<PlacedInstruction>& own = blocks[block].instructions;
  return graph.edges(block).empty() && !own.empty() && own.back().control == Control::call;
}

std::optional<BlockIndex> Function::block_at(std::uint64_t address) const {
  const auto found = std::ranges::upper_bound(blocks, address, {}, &Block::end);
  if (found == blocks.end() || found->address > address) return std::nullopt;
  return found - blocks.begin();
}

Place Function::place() const {
  for (const Block& block : blocks)
    for (const PlacedInstruction& instruction : block.instructions)
      if (instruction.place.line != 0) return instruction.place;
  return {};
}

std::string Module::name_of(Place place) const {
  return fmt::format("{}:{}", std::filesystem::path(source_files[place.file]).filename().string(),
                     place.line);
}

}  // namespace cyclecast::flow
