// A marked region is taken as it stands, but for what the marking itself brought in.
#include "program/flow/markers.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "program/flow/describe.h"
#include "support/error.h"

namespace cyclecast::flow {
namespace {

using llvm::StringRef;

using namespace std::string_view_literals;

struct ByteMarkers {
  StringRef start;
  StringRef end;
};

constexpr ByteMarkers iaca_markers[] = {
    // mov ebx, 111 or 222, then fs addr32 nop.
    {"\xbb\x6f\0\0\0\x64\x67\x90"sv, "\xbb\xde\0\0\0\x64\x67\x90"sv},
    // For Visual C++, which has no inline assembly: mov byte ptr gs:[111], 111, or 222.
    {"\x65\xc6\x04\x25\x6f\0\0\0\x6f"sv, "\x65\xc6\x04\x25\xde\0\0\0\xde"sv}};

/// Whether control that jumps to `target` gets to `begin` through only no-ops and a start marker.
bool leads_to(const Section& section, std::size_t target, std::size_t begin) {
  constexpr std::size_t farthest = 128;  // No compiler aligns a loop to more than two cache lines.
  if (target > begin || begin - target > farthest) return false;
  StringRef between(reinterpret_cast<const char*>(section.bytes.data()) + target, begin - target);
  for (const ByteMarkers& markers : iaca_markers) between.consume_back(markers.start);
  between.consume_back("\x0f\x0b");  // Older versions of IACA's header put ud2 first.
  return padding_length(as_bytes(between)) == between.size();
}

}  // namespace

void find_byte_markers(Section& section) {
  const StringRef code(reinterpret_cast<const char*>(section.bytes.data()), section.bytes.size());
  for (const auto& [start_marker, end_marker] : iaca_markers) {
    for (std::size_t start = code.find(start_marker); start != StringRef::npos;) {
      const std::size_t begin = start + start_marker.size();
      const std::size_t next = code.find(start_marker, begin);
      const std::size_t end = code.take_front(next).find(end_marker, begin);
      if (end == StringRef::npos)
        throw Failure(section.origin->message(start, "IACA's start marker has no end marker"));
      section.marked.push_back({begin, end});
      start = next;
    }
  }
  std::ranges::stable_sort(section.marked, {}, [](const MarkedRange& range) {
    return std::tuple(range.begin, range.end, range.name.empty());
  });
}

Region marked_region(const Extent& function, const MarkedRange& range) {
  const Section& section = *function.section;
  const ByteView code = section.bytes.first(range.end);
  std::vector<PlacedInstruction> instructions;
  for (std::size_t offset = range.begin; offset < range.end; offset = instructions.back().end()) {
    const auto instruction = decode(code.subspan(offset));
    if (!instruction)
      throw Failure(section.origin->message(offset, why_undecodable(code.subspan(offset))));
    instructions.push_back({*instruction, offset});
  }
  if (instructions.empty())
    throw Failure(section.origin->message(range.begin, "no instructions between the markers"));

  const PlacedInstruction last = instructions.back();
  const auto target = last.target(last.address);
  if (target && *target > range.begin && *target <= last.address &&
      leads_to(section, range.begin, *target))
    std::erase_if(instructions, [&](const auto& padding) { return padding.address < *target; });
  const std::size_t begin = instructions.front().address;

  Region region = straight_region(section, function.symbol ? function.symbol->name : "",
                                  block_of(section, instructions));
  if (!range.name.empty()) region.name = range.name;
  if (!range.note.empty()) region.notes.push_back(range.note);
  const bool loop = target && leads_to(section, *target, begin);
  if (loop) close_loop(region, last);
  const auto jumps = std::ranges::count_if(instructions, &Instruction::ends_block);
  if (jumps > (loop ? 1 : 0))
    region.notes.push_back(fmt::format(
        "Assumed path: every marked instruction runs once, in order, whatever {}jumps say.",
        loop ? "the inner " : "the "));
  return region;
}

}  // namespace cyclecast::flow
