#include "program/flow/describe.h"

#include <fmt/format.h>

#include <algorithm>

#include "program/flow/names.h"
#include "program/flow/source_files.h"
#include "support/plural.h"

namespace cyclecast::flow {
namespace {

/// Says what the user can find a place by. Without a section, that is its address.
struct PlaceNames {
  const Section* section = nullptr;

  std::string place(std::uint64_t address) const {
    return section ? section->origin->place(address) : fmt::format("{:#x}", address);
  }

  /// A local label is the better name of a loop that starts its function.
  std::string label(std::uint64_t address) const {
    if (!section) return place(address);
    const auto [first, last] =
        std::ranges::equal_range(section->symbols, address, {}, &Symbol::offset);
    for (auto symbol = last; symbol != first;)
      if (--symbol; !symbol->name.empty() && symbol->kind != SymbolKind::function)
        return demangled(symbol->name);
    return place(address);
  }
};

using Blocks = std::span<const Block* const>;

std::string some_of(const std::vector<std::string>& items) {
  constexpr std::size_t most_listed = 6;
  if (items.size() <= most_listed) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(std::span(items).first(most_listed), ", "),
                     items.size() - most_listed);
}

void note_calls(Blocks blocks, PlaceNames names, Region& region) {
  std::vector<std::string> places;
  for (const Block* block : blocks)
    for (const Call& call : block->calls)
      places.push_back(names.place(block->instructions[call.instruction].address) +
                       (call.symbol.empty() ? "" : " (" + demangled(call.symbol) + ")"));
  if (places.empty()) return;
  region.notes.push_back(
      fmt::format("Left out: the time in what is called at {}.", some_of(places)));
}

void note_path(const Function& function, const Loop& loop, Path path, PlaceNames names,
               Region& region) {
  std::vector<std::string> choices;
  for (std::size_t step = 0; step < path.size(); ++step) {
    const PlacedInstruction& last = function.blocks[path[step]].instructions.back();
    const Block& next = function.blocks[path[(step + 1) % path.size()]];
    if (last.control == Control::indirect_jump)
      choices.push_back(fmt::format("the jump at {} goes to {}", names.place(last.address),
                                    names.label(next.address)));
    else if (last.control == Control::branch && step + 1 < path.size())
      choices.push_back(fmt::format("the branch at {} is {}", names.place(last.address),
                                    next.address == last.end() ? "not taken" : "taken"));
  }
  const char* kind = names.section && names.section->samples.empty() ? "Assumed" : "Hot";
  if (!choices.empty()) region.notes.push_back(fmt::format("{} path: {}.", kind, some_of(choices)));
  if (!loop.is_innermost)
    region.notes.emplace_back("It holds other loops, which the path goes through at most once.");

  std::ranges::sort(path);
  std::vector<BlockIndex> others = loop.blocks;
  std::erase_if(others, [&](BlockIndex block) { return std::ranges::binary_search(path, block); });
  if (others.empty()) return;
  std::vector<std::string> labels;
  std::size_t count = 0;
  for (const BlockIndex block : others) {
    labels.push_back(names.label(function.blocks[block].address));
    count += function.blocks[block].instructions.size();
  }
  region.notes.push_back(fmt::format("Left out: {} on the loop's other paths, at {}.",
                                     pluralize(count, "instruction"), some_of(labels)));
}

/// Returns the line of the `telling` instruction. If that is a library's and the input does not say
/// where it was inlined, the first of the user's own lines in the region stands in for it.
SourceLine line_of(const Origin& origin, Blocks blocks, const PlacedInstruction& telling) {
  SourceLine best = origin.source_line(telling.address);
  if (best.line == 0) best = origin.source_line(blocks.front()->address);
  if (best.line == 0 || !is_library_source(best.file)) return best;
  bool is_own = false;
  for (const Block* block : blocks) {
    for (const PlacedInstruction& instruction : block->instructions) {
      SourceLine other = origin.source_line(instruction.address);
      if (other.line == 0 || (is_own && other.line >= best.line) || is_library_source(other.file))
        continue;
      best = std::move(other);
      is_own = true;
    }
  }
  return best;
}

/// Joins the blocks' code, and names it.
Region region_of(std::string_view symbol, Blocks blocks, const PlacedInstruction& telling,
                 PlaceNames names) {
  Region region{.function = demangled(symbol), .label = names.label(blocks.front()->address)};
  region.name = region.function.empty() || region.function == region.label
                    ? region.label
                    : fmt::format("{} at {}", region.function, region.label);
  bool is_contiguous = true;
  for (const Block* previous = nullptr; const Block* block : blocks) {
    if (previous && previous->end() != block->address) {
      is_contiguous = false;
      if (region.instructions.back().has(x86::conditional_jump))
        region.instructions.back().traits |= x86::taken;
    }
    region.bytes.insert(region.bytes.end(), block->code.begin(), block->code.end());
    for (const Instruction& instruction : block->instructions)
      region.instructions.push_back(instruction.operation);
    previous = block;
  }
  if (const std::optional<std::uint64_t> start = names.section ? names.section->address : 0;
      start && is_contiguous)
    region.address = *start + blocks.front()->address;
  if (!names.section) return region;

  SourceLine source = line_of(*names.section->origin, blocks, telling);
  region.source_file = std::move(source.file);
  region.source_line = source.line;
  if (names.section->lists_lines)
    for (const Block* block : blocks)
      for (const PlacedInstruction& instruction : block->instructions)
        region.lines.push_back(names.section->origin->source_line(instruction.address));
  const auto& latencies = names.section->assumed_latencies;
  for (std::size_t start = 0; const Block* block : blocks) {
    for (auto one = latencies.lower_bound(block->address);
         one != latencies.end() && one->first < block->end(); ++one)
      region.assumed_latencies.emplace(start + one->first - block->address, one->second);
    start += block->code.size();
  }
  return region;
}

Region path_region(const Function& function, const Loop& loop, const Path& path, PlaceNames names) {
  std::vector<const Block*> blocks;
  blocks.reserve(path.size());
  for (const BlockIndex block : path) blocks.push_back(&function.blocks[block]);
  // The closing jump comes from the loop's own statement, and the first instruction from its body.
  const PlacedInstruction& closing = blocks.back()->instructions.back();
  Region region = region_of(function.symbol, blocks, closing, names);
  close_loop(region, closing);
  note_path(function, loop, path, names, region);
  note_calls(blocks, names, region);
  return region;
}

}  // namespace

Region straight_region(const Section& section, std::string_view symbol, const Block& block) {
  const std::array blocks = {&block};
  Region region = region_of(symbol, blocks, block.instructions.front(), {&section});
  note_calls(blocks, {&section}, region);
  return region;
}

Region loop_region(const Section& section, const Function& function, const Loop& loop,
                   const Path& path) {
  return path_region(function, loop, path, {&section});
}

Region recorded_loop_region(const Function& function, const Loop& loop, const Path& path) {
  return path_region(function, loop, path, {});
}

void close_loop(Region& region, const Instruction& jump) {
  Bytes& bytes = region.bytes;
  const std::size_t start = bytes.size() - jump.length;
  // A short conditional jump is 7x, and its wide form is 0f 8x.
  constexpr std::uint8_t near_jump = 0xe9, short_branches = 0x70, escape = 0x0f, to_wide = 0x10;
  constexpr std::size_t reach_of_short_jump = 128;
  std::size_t width = jump.displacement_size;
  if (width == 0) {  // An indirect jump becomes a direct one.
    bytes.resize(bytes.size() - jump.length);
    bytes.push_back(near_jump);
    width = sizeof(std::int32_t);
  } else if (width == 1 && bytes.size() > reach_of_short_jump) {
    const std::uint8_t opcode = bytes[bytes.size() - 2];
    const bool conditional = (opcode & 0xf0) == short_branches;
    // loop and jrcxz have no wide form, so they stay, and a jump follows.
    if (conditional || jump.control == Control::jump) bytes.resize(bytes.size() - 2);
    if (conditional) bytes.push_back(escape);
    bytes.push_back(conditional ? opcode + to_wide : near_jump);
    width = sizeof(std::int32_t);
  } else {
    bytes.resize(bytes.size() - width);
  }
  const std::size_t displacement = -(bytes.size() + width);
  for (std::size_t byte = 0; byte < width; ++byte) bytes.push_back(displacement >> 8 * byte);
  region.instructions.pop_back();
  for (const Instruction& closing : decode_block(0, ByteView(bytes).subspan(start)).instructions)
    region.instructions.push_back(closing.operation);
}

}  // namespace cyclecast::flow
