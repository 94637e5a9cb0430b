// An assembler's listing: a line number, an offset, bytes, and the source line. The bytes are the
// code, and the source is read only for its labels, sections, markers and line numbers.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/assembly/assembly.h"
#include "program/input/text/formats.h"
#include "program/input/text/listings/damage.h"

namespace cyclecast::input {
namespace {

struct Listed {
  std::optional<std::uint64_t> offset;
  Bytes bytes;
  StringRef source;
};

/// NASM brackets what the linker will fill in, marks a line that goes on with -, and abridges
/// repetitions as 90<rep 5h>.
bool read_listed_bytes(StringRef word, StringRef& rest, Bytes& bytes) {
  const auto [written, abridged] = word.split('<');
  std::string digits = written.str();
  std::erase_if(digits, [](char c) { return StringRef("[]()-").contains(c); });
  // What is in round brackets is relative, and NASM lists the target, not the hole.
  for (std::size_t open = written.find('('); open != StringRef::npos && digits.size() >= open + 8;
       open = StringRef::npos)
    digits.replace(open, 8, 8, '0');
  Bytes group;
  if (digits.empty() || !read_plain_hex(digits, group)) return false;
  std::uint16_t count = 1;
  if (abridged == "rep") take_word(rest).rtrim("h>").getAsInteger(16, count);
  for (; count > 0; --count) bytes.insert(bytes.end(), group.begin(), group.end());
  return true;
}

/// GNU's source column starts at a tab, and NASM's at a fixed place.
std::optional<Listed> parse_listed(StringRef line) {
  constexpr std::size_t nasm_source_column = 40;
  StringRef rest = line;
  if (!is_decimal(take_word(rest)) || (!llvm::isSpace(line[0]) && !line.contains('\t')))
    return std::nullopt;
  const std::size_t width = std::min(line.find('\t'), nasm_source_column);
  StringRef columns = line.take_front(width);
  Listed listed{.source = line.substr(width).trim()};
  if (line.substr(0, width).contains('\f')) return std::nullopt;
  const StringRef number = take_word(columns);
  // GNU leaves the offset blank on a line of further bytes.
  const bool blank_offset = columns.data() - number.end() > 2;
  if (std::uint64_t offset = 0; !columns.empty() && !blank_offset) {
    const StringRef digits = take_word(columns);
    if ((digits.size() != 4 && digits.size() != 8 && digits.size() != 5) ||
        digits.getAsInteger(16, offset))
      return std::nullopt;
    listed.offset = offset;
  }
  while (!columns.empty()) {
    const StringRef word = take_word(columns);
    const bool level = word.starts_with("<") || word.starts_with("?");
    if (level) break;
    if (word != word.upper() && !word.contains('<')) return std::nullopt;
    if (!read_listed_bytes(word, columns, listed.bytes)) return std::nullopt;
  }
  listed.source = listed.source.ltrim("> \t");
  return listed;
}

/// This is how far a section has got.
struct Position {
  std::uint64_t end = 0;
  std::optional<std::size_t> padding;  ///< If alignment came last, this is its statement.
};

/// A listing may show only the start of long padding, so padding is made anew from the offsets.
void catch_up(AssemblyState& state, Position& position, std::uint64_t offset) {
  constexpr std::uint64_t page = 4096;
  if (offset != position.end) {
    if (!position.padding || offset - position.end > page)
      state.fail("the offset does not follow from the bytes above, so some are missing");
    state.draft.statements[*position.padding].text = fmt::format(".nops {}", offset - position.end);
  }
  position = {offset};
}

bool looks_like_listing(const Text& text) {
  std::size_t numbered = 0;
  bool code = false;
  for (const Line& line : text.lines) {
    const auto listed = parse_listed(line.text);
    numbered += listed.has_value() || line.text.contains(" **** ");
    code |= listed && listed->offset && !listed->bytes.empty() && !listed->source.empty();
    if (&line - text.lines.data() > 500 && numbered < 100) return false;
    if (line.text == "DEFINED SYMBOLS" || (code && numbered > 500)) return code;
  }
  return code && 2 * numbered > text.lines.size();
}

Program read_listing(const Text& text) {
  std::vector<std::pair<unsigned, Listed>> rows;
  Text sources{text.name};
  std::vector<Line> others;
  bool has_macros = false;
  for (const Line& line : text.lines) {
    auto listed = parse_listed(line.text);
    if (!listed && !line.text.contains(" **** ")) others.push_back(line);
    if (!listed) continue;
    StringRef directive = listed->source;
    directive = take_word(directive).ltrim(".%");
    has_macros |=
        has_word("macro imacro rep rept irp irpc", directive) || directive.starts_with("if");
    if (!listed->source.empty()) sources.lines.push_back({line.number, listed->source});
    rows.emplace_back(line.number, std::move(*listed));
  }

  AssemblyState state{text, {dialect_of(sources)}, true};
  const Dialect dialect = state.spelling.dialect == Dialect::att ? Dialect::att : Dialect::intel;
  for (const Line& line : others)
    if (holds_instruction(line.text, dialect)) text.fail_at(line.number, unreadable_columns);
  state.draft.switch_section(0, 0);
  std::map<std::string, Position> sections;
  LineSplitter splitter;
  for (const auto& [number, listed] : rows) {
    state.line = number;
    const SplitLine parts = splitter.split(listed.source, false);
    StringRef instruction;
    for (StringRef statement : parts.statements) {
      read_statement(state, statement);
      while (take_label(statement)) {
      }
      instruction = statement;
    }
    if (!state.in_code()) continue;
    // The body of a macro is listed without bytes.
    if (listed.bytes.empty() && !has_macros && looks_like_instruction(instruction))
      state.fail(unreadable_columns);
    if (listed.offset) {
      Position& position = sections.emplace(state.section, Position{*listed.offset}).first->second;
      catch_up(state, position, *listed.offset);
      if (has_word(".p2align .balign .align", InstructionText(instruction).mnemonic)) {
        position.padding = state.draft.statements.size();
        state.draft.add(number, Role::alignment, "");
      }
    }
    if (!listed.bytes.empty() && !sections[state.section].padding) {
      Statement& statement = state.draft.add_bytes(number, listed.bytes);
      statement.address = listed.offset;
      statement.name = InstructionText(instruction).direct_target();
      sections[state.section].end += listed.bytes.size();
    }
    for (const StringRef comment : parts.comments) state.draft.add_marker(number, comment);
  }
  resolve_labels(state);
  return assemble_draft(std::move(state.draft), text);
}

}  // namespace

extern const TextFormat assembler_listing_format{"listing", looks_like_listing, read_listing, true};

}  // namespace cyclecast::input
