// Most bytes decode as something. "for x86_64" is `outsw; jb; js; ...`, and the table 1, 2, 3 is
// `add [rax], eax; add [rax], al; ...`. But data soon runs into what programs do not hold: invalid
// bytes, input and output, far jumps, or two zeros. So the bytes are followed as if they ran, along
// both sides of each branch, for a few dozen instructions.
#include "program/flow/data.h"

#include <algorithm>
#include <vector>

#include "program/flow/instruction.h"
#include "x86/zydis.h"

namespace cyclecast::flow {
namespace {

/// About one in four random instructions gives data away, so few get past this many.
constexpr std::size_t most_followed = 48;

/// The pushes of a prologue are letters too, but there are fewer of them.
bool starts_with_string(ByteView bytes) {
  constexpr std::ptrdiff_t shortest = 16;
  const auto is_text = [](std::uint8_t c) { return (c >= ' ' && c <= '~') || c == '\n'; };
  const auto end = std::ranges::find_if_not(bytes, is_text);
  const bool has_word = std::any_of(bytes.begin(), end, [](std::uint8_t c) { return c >= 'b'; });
  return has_word && end - bytes.begin() >= shortest && (end == bytes.end() || *end == 0);
}

bool is_unlikely(ByteView bytes) {
  ZydisDecodedInstruction info;
  x86::decode_without_operands(bytes, info);
  switch (info.mnemonic) {
    case ZYDIS_MNEMONIC_ADD: return bytes[0] == 0 && bytes[1] == 0;
    case ZYDIS_MNEMONIC_MOV: return info.opcode >= 0xa0 && info.opcode <= 0xa3;  // A fixed address.
    case ZYDIS_MNEMONIC_ENTER:
    case ZYDIS_MNEMONIC_FEMMS:
    case ZYDIS_MNEMONIC_INT1:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_LOOPE:
    case ZYDIS_MNEMONIC_LOOPNE:
    case ZYDIS_MNEMONIC_XLAT: return true;
    default:
      return info.meta.category == ZYDIS_CATEGORY_IO ||
             info.meta.category == ZYDIS_CATEGORY_IOSTRINGOP ||
             info.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR;
  }
}

struct Evidence {
  bool has_unlikely = false;
  bool has_invalid = false;
  bool runs_off = false;   ///< It runs past the end of the bytes.
  bool jumps_far = false;  ///< It jumps further than any program is long.
  bool returns = false;
};

Evidence follow(ByteView bytes) {
  constexpr std::int64_t longest_program = 1 << 28;
  Evidence found;
  std::vector<std::size_t> starts{0}, seen;
  while (!starts.empty()) {
    std::size_t offset = starts.back();
    starts.pop_back();
    for (Control last = Control::next;
         seen.size() < most_followed && std::ranges::count(seen, offset) == 0;) {
      seen.push_back(offset);
      const ByteView rest = bytes.subspan(offset);
      const auto instruction = decode(rest);
      if (!instruction) {
        // A call at the very end is to a function that does not return.
        if (rest.empty())
          found.runs_off |= last != Control::call;
        else
          found.has_invalid |= x86::unsupported_extension(rest).empty();
        break;
      }
      found.has_unlikely |= is_unlikely(rest);
      found.returns |= instruction->control == Control::stop && rest[0] == 0xc3;
      found.jumps_far |= std::abs(std::int64_t{instruction->displacement}) > longest_program;
      if (const auto target = instruction->target(offset); target && *target < bytes.size())
        starts.push_back(*target);
      if (!instruction->falls_through()) break;
      if (instruction->control != Control::padding) last = instruction->control;
      offset += instruction->length;
    }
  }
  return found;
}

}  // namespace

bool starts_with_data(ByteView bytes) {
  return starts_with_string(bytes) || follow(bytes).has_unlikely;
}

bool is_data(const Extent& piece) {
  const ByteView bytes = piece.bytes();
  // All that the user gave is meant as code, and so is a function whose size was declared.
  if (bytes.size() == piece.section->bytes.size() || (piece.symbol && piece.symbol->size > 1))
    return false;
  if (damage_in(piece)) return false;  // It must get its message.
  if (starts_with_string(bytes)) return true;
  const Evidence found = follow(bytes);
  if (piece.symbol)
    return found.has_unlikely && !found.returns && (found.has_invalid || found.runs_off);
  // A paste may start in the middle of a function, and a JIT's code jumps anywhere.
  if (piece.begin == 0) return found.has_unlikely || found.has_invalid;
  return found.has_unlikely || found.has_invalid || found.runs_off || found.jumps_far;
}

}  // namespace cyclecast::flow
