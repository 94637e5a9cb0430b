#include "program/input/text/listings/damage.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "program/flow/instruction.h"
#include "program/input/text/assembly/draft.h"
#include "program/input/text/assembly/spelling.h"
#include "x86/zydis.h"

namespace cyclecast::input {
namespace {

constexpr std::uint64_t longest_instruction = ZYDIS_MAX_INSTRUCTION_LENGTH;

void mark(Entry& entry, const std::string& message) {
  if (entry.damage.empty()) entry.damage = message;
}

/// Whether control goes on from the row into whatever follows it.
bool runs_on(const Row& row) {
  const std::string mnemonic = InstructionText(row.instruction).mnemonic;
  return looks_like_instruction(row.instruction) &&
         std::ranges::none_of(std::array{"ret", "jmp", "call", "nop", "xchg", "int", "ud", "hlt"},
                              [&](const char* start) { return mnemonic.starts_with(start); });
}

/// Whether a jump of the function that goes on with `rest` leads back to `begin` up to `end`.
bool jumps_back(std::span<const Entry> rest, std::uint64_t begin, std::uint64_t end) {
  constexpr std::size_t farthest = 1000;  // This keeps the time linear.
  for (const Entry& entry : rest.first(std::min(rest.size(), farthest))) {
    if (entry.gap == Gap::heading) break;
    const InstructionText parts(entry.row.instruction);
    const auto target = parts.is_jump() ? target_address(parts.direct_target()) : std::nullopt;
    if (target && *target >= begin && *target < end) return true;
  }
  return false;
}

/// Whether the listing accounts for the gap between `above` and the first of `rest`.
bool is_explained_gap(const Entry& above, std::span<const Entry> rest, std::uint64_t function) {
  const Entry& below = rest.front();
  const std::uint64_t address = *below.row.address;
  if (below.gap == Gap::elided) return !jumps_back(rest, function, address);
  if (below.gap == Gap::none) return address == 0;
  // An objdump heading may be a label, with a few lines missing above it.
  return below.symbols.empty() || below.symbols.front().kind == SymbolKind::function ||
         address - *above.row.address > 4 * longest_instruction || !runs_on(above.row);
}

/// Returns the whole register that this is a part of, if it is a general or a vector one.
ZydisRegister family_of(ZydisRegister part) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
  const ZydisRegisterClass kind = ZydisRegisterGetClass(whole);
  return kind == ZYDIS_REGCLASS_GPR64 || kind == ZYDIS_REGCLASS_ZMM ? whole : ZYDIS_REGISTER_NONE;
}

bool uses_family(const x86::Decoded& decoded, ZydisRegister family) {
  return std::ranges::any_of(decoded.operands(), [&](const ZydisDecodedOperand& operand) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return family_of(operand.reg.value) == family;
    return operand.type == ZYDIS_OPERAND_TYPE_MEMORY &&
           (family_of(operand.mem.base) == family || family_of(operand.mem.index) == family);
  });
}

/// Tools spell instructions in many ways, so this compares only what they all agree on: that a row
/// is one instruction, the first letter of its name, its registers, and where it jumps to.
bool agree(const Row& row, const InstructionText& parts, const x86::Decoded& decoded) {
  const StringRef name = decoded.mnemonic();
  // Old tools print new instructions as no-ops or with a prefix, and join fwait to what follows it.
  if (name == "nop" || name == "fwait" || parts.mnemonic.starts_with("nop") ||
      is_prefix(parts.mnemonic) || parts.prefixes.contains("rep"))
    return true;
  if (decoded.info.length != row.bytes.size() || name[0] != parts.mnemonic[0]) return false;
  if (parts.is_call() || parts.is_jump()) {
    const std::int64_t distance = decoded.info.raw.imm[0].value.s;
    const StringRef target = parts.direct_target();
    const bool is_numeric = target.starts_with("0x") || target.contains(" <");
    const auto address = is_numeric ? target_address(target) : std::nullopt;
    return !address || !row.address || !parts.is_jump() || distance == 0 ||
           *address == *row.address + decoded.info.length + distance;
  }
  bool same = true;
  replace_words(parts.operands.split('<').first, [&](StringRef word) {
    const ZydisRegister family = family_of(register_named(word));
    same &= family == ZYDIS_REGISTER_NONE || uses_family(decoded, family);
    return "";
  });
  return same;
}

/// Only a mangled name, or one that the tool has put in brackets or quotes, has odd characters.
bool could_be_a_name(StringRef target) {
  if (target.find_first_of("<([\"@:") != StringRef::npos) return true;
  return !llvm::isDigit(target.front()) && std::ranges::all_of(target, [](char c) {
    return llvm::isAlnum(c) || !llvm::isASCII(c) || StringRef("_.$+- ").contains(c);
  });
}

/// Returns the line without its comment, or nothing if it is source text with a string.
StringRef code_of(StringRef line) {
  if (line.contains('"') || line.ltrim().starts_with("* ")) return "";
  for (const StringRef opener : {"; ", ";*", "# ", "//", "/*"}) line = line.split(opener).first;
  return line.take_front(400).trim();
}

/// Whether the line starts a row between those of `above` and `below`, either of which may be null.
bool holds_nearby_address(StringRef line, const Entry* above, const Entry* below) {
  for (StringRef rest = code_of(line); !rest.empty();) {
    StringRef word = take_word(rest);
    const bool has_colon = word.consume_back(":"), has_prefix = word.consume_front("0x");
    if (has_colon) word.consume_front("L");
    std::uint64_t address = 0;
    if ((!has_colon && !has_prefix && word.size() < 5) || word.getAsInteger(16, address)) continue;
    return (above && above->row.address &&
            address - *above->row.address - 1 < longest_instruction) ||
           (below && below->row.address && *below->row.address - address - 1 < longest_instruction);
  }
  return false;
}

}  // namespace

// Any bytes may happen to decode, but those of another architecture do not do so row by row.
void check_architecture(const Text& text, const std::vector<Entry>& entries) {
  std::size_t rows = 0;
  std::vector<unsigned> misfits;
  for (const Entry& entry : entries) {
    const Row& row = entry.row;
    if (row.bytes.empty() || (row.instruction.empty() && row.doubtful.empty())) continue;
    const auto decoded = flow::decode(row.bytes);
    const InstructionText parts(row.instruction);
    if (has_word("push pushl", parts.mnemonic) &&
        has_word("ebp ebx esi edi", parts.operands.ltrim('%')))
      text.fail_at(row.line, "this is 32-bit x86, not x86-64; compile it with -m64");
    ++rows;
    if (decoded ? decoded->length != row.bytes.size() : !dialect_of_instruction(row.instruction))
      misfits.push_back(row.line);
  }
  if (2 * misfits.size() > rows)
    text.fail_at(misfits.front(), "these bytes are not one x86-64 instruction");
}

void follow_addresses(const Text& text, std::span<Entry> part) {
  std::uint64_t function = *part.front().row.address;
  for (std::size_t index = 1; index < part.size(); ++index) {
    Entry &above = part[index - 1], &below = part[index];
    const std::uint64_t distance = *below.row.address - *above.row.address;
    const bool starts_function = below.gap == Gap::heading;
    const bool is_explained = is_explained_gap(above, part.subspan(index), function);
    if (above.row.bytes.empty() ? distance - 1 < longest_instruction
                                : distance == above.row.bytes.size()) {
      if (above.row.bytes.empty()) above.length = distance;
      above.may_be_shorter = is_explained;
    } else {
      if (!is_explained) {
        const std::string message = text.message(
            below.row.line, fmt::format("the address does not follow from that of line {}, so "
                                        "something is missing or garbled",
                                        above.row.line));
        mark(above, message);
        mark(below, message);
      }
      below.gap = Gap::part;
    }
    if (starts_function) function = *below.row.address;
  }
}

void check_bytes_against_text(const Text& text, std::vector<Entry>& entries) {
  x86::Decoded decoded;
  for (Entry& entry : entries) {
    const Row& row = entry.row;
    const InstructionText parts(row.instruction);
    if (row.bytes.empty() || !is_mnemonic(parts.mnemonic) || row.instruction.contains("(bad)"))
      continue;
    const ZyanStatus status = x86::decode_full(row.bytes, decoded);
    if (status == ZYDIS_STATUS_NO_MORE_DATA && !is_prefix(parts.mnemonic))
      mark(entry, text.message(row.line, "the bytes of this instruction are cut off"));
    if (ZYAN_FAILED(status) || agree(row, parts, decoded)) continue;
    mark(entry,
         text.message(row.line, fmt::format("the bytes are `{}`, which is not what the text says",
                                            x86::disassemble(row.bytes, row.address.value_or(0)))));
  }
}

void check_jump_targets(const Text& text, std::vector<Entry>& entries) {
  for (Entry& entry : entries) {
    const InstructionText parts(entry.row.instruction);
    if (!entry.row.bytes.empty() || !parts.is_jump() || !entry.destination.empty()) continue;
    const StringRef target = parts.direct_target();
    if (target.empty()) continue;
    const std::optional<std::uint64_t> address = target_address(target);
    if (!address && (!could_be_a_name(target) || target.equals_insensitive("short")))
      mark(entry, text.message(entry.row.line, "the target of this jump is garbled"));
    // perf gives rows as offsets, but a target that has a name as a whole address.
    constexpr std::uint64_t short_reach = 128;
    if (address && entry.length == 2 && !target.contains('<') &&
        *address - (*entry.row.address + entry.length) + short_reach >= 2 * short_reach)
      mark(entry, text.message(entry.row.line, "this jump is too short to reach its target"));
  }
}

bool holds_instruction(StringRef line, Dialect dialect) {
  bool after_columns = true;
  for (StringRef rest = code_of(line); !rest.empty();) {
    rest = rest.drop_until([](char c) { return llvm::isASCII(c) && !llvm::isSpace(c); });
    if (looks_like_instruction(rest)) {
      const InstructionText parts(rest);
      const StringRef target = parts.direct_target();
      const bool is_bare = parts.operands.empty() || !target.empty();
      if (dialect_of_instruction(rest) == dialect || (is_bare && after_columns) ||
          (parts.is_jump() && target_address(target)))
        return true;
    }
    // A word of prose is letters alone, and a column is not.
    after_columns &= !std::ranges::all_of(take_word(rest), llvm::isAlpha) || rest.empty();
  }
  return false;
}

void check_lines_left_out(const Text& text, std::vector<unsigned> skipped, Dialect dialect,
                          std::vector<Entry>& entries) {
  std::vector<Entry*> by_line;
  by_line.reserve(entries.size());
  for (Entry& entry : entries) by_line.push_back(&entry);
  std::ranges::stable_sort(by_line, {}, [](const Entry* entry) { return entry->row.line; });
  std::ranges::sort(skipped);
  auto next = by_line.begin();
  for (const Line& line : text.lines) {
    while (next != by_line.end() && (*next)->row.line < line.number) ++next;
    Entry* below = next == by_line.end() ? nullptr : *next;
    Entry* above = next == by_line.begin() ? nullptr : next[-1];
    if ((below && below->row.line == line.number) ||
        std::ranges::binary_search(skipped, line.number))
      continue;
    const bool is_under_heading = below && below->heading_line - 1 < line.number;
    if (is_under_heading && below->is_first_of_function) continue;
    const bool is_between_neighbours = above && below == above + 1 && below->gap != Gap::part &&
                                       above->row.address && below->row.address;
    if (is_between_neighbours && !above->row.bytes.empty()) continue;
    if (!holds_instruction(line.text, dialect) && !holds_nearby_address(line.text, above, below))
      continue;
    if (is_between_neighbours && above->length > 0) {
      above->suspect_line = line.number;
      continue;
    }
    if (!above && !below) text.fail_at(line.number, unreadable_columns);
    mark(is_under_heading || !above ? *below : *above,
         text.message(line.number, unreadable_columns));
  }
}

}  // namespace cyclecast::input
