// Rows become statements: their bytes where they have them, else their text. A jump's target is an
// address, which becomes a label; the distance to the next row gives each instruction's length.
#include "program/input/text/listings/writer.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>

#include "program/input/text/assembly/spelling.h"

namespace cyclecast::input {
namespace {

/// Returns the name in `1190 <mix+0x10>`, or all of a target that is just a name.
StringRef target_name(StringRef target) {
  StringRef rest = target;
  if (is_hex(take_word(rest).ltrim("0x").rtrim("hH"))) target = rest;
  return target.starts_with("<") && target.ends_with(">") ? target.drop_front().drop_back()
                                                          : target;
}

/// Returns the symbol that a row calls or jumps to, if the target is its start.
StringRef destination_of(const Entry& entry, const InstructionText& parts) {
  if (!entry.destination.empty()) return entry.destination;
  StringRef name = target_name(parts.direct_target());
  if (name.empty() && parts.is_call() && entry.row.comment.contains('<'))
    name = target_name(entry.row.comment.ltrim("# "));
  return name.contains("+0x") || is_decimal(name.rsplit('+').second) ? "" : name;
}

class Writer {
 public:
  Writer(Draft& draft, Dialect dialect) : draft_(draft), spelling_{dialect} {}

  void write(std::span<const Entry> part, std::size_t number) {
    lines_by_address_.clear();
    lines_by_name_.clear();
    function_ = 0;
    for (const Entry& entry : part) {
      if (entry.row.address) lines_by_address_.emplace(*entry.row.address, entry.row.line);
      if (starts_function(entry)) function_ = entry.row.line;
      for (const Symbol& symbol : entry.symbols)
        lines_by_name_.emplace(
            std::pair(symbol.kind == SymbolKind::label ? function_ : 0, symbol.name),
            entry.row.line);
    }
    draft_.switch_section(part.front().row.line, number);
    function_ = 0;
    for (const Entry& entry : part) {
      write(entry);
      if (entry.length == 0) continue;
      using enum KnownLength::Kind;
      const std::size_t index = written_.size() - 1;
      if (entry.suspect_line > 0)
        expect_length(index, index, entry.length, entry.suspect_line, unchanged);
      else
        expect_length(index, index, entry.length, (&entry)[1].row.line,
                      entry.may_be_shorter ? hint : binding);
    }
  }

  /// `first` and `last` are the numbers of entries that have been written.
  void expect_length(std::size_t first, std::size_t last, std::uint64_t length, unsigned line,
                     KnownLength::Kind kind) {
    for (std::size_t index = first; index <= last; ++index) length += written_[index].growth;
    draft_.lengths.push_back(
        {written_[first].statement, written_[last].statement, length, line, kind});
  }

 private:
  struct Written {
    std::size_t statement;
    /// A short jump out of the listing has to be written as a near one, which is this much longer.
    std::uint8_t growth;
  };

  /// Returns whether the row is a no-op whose text does not say how long it is.
  static bool is_padding(const Entry& entry, const InstructionText& parts) {
    if (entry.length < 2 || !parts.mnemonic.starts_with("nop")) return false;
    // perf leaves out the operand of a long one.
    return !parts.operands.empty() || entry.length == 2 || entry.row.profiled;
  }

  static bool starts_function(const Entry& entry) {
    return !entry.symbols.empty() && entry.symbols.front().kind != SymbolKind::label;
  }

  void write(const Entry& entry) {
    const Row& row = entry.row;
    if (starts_function(entry)) function_ = row.line;
    for (const Line& marker : entry.markers_before) draft_.add_marker(marker.number, marker.text);
    // A source line holds until the next one, but not into another function.
    if (entry.source.line > 0 || starts_function(entry)) draft_.sources.push_back(entry.source);
    for (const Symbol& symbol : entry.symbols)
      draft_.add(row.line, Role::label, "", symbol.name).kind = symbol.kind;
    if (row.bytes.empty()) draft_.add(row.line, Role::other, fmt::format(".Lline{}:", row.line));

    if (!entry.damage.empty()) draft_.add(row.line, Role::damage, "", entry.damage);

    const InstructionText parts(row.instruction);
    if (!row.bytes.empty())
      draft_.add_bytes(row.line, row.bytes);
    else if (is_padding(entry, parts))
      draft_.add_bytes(row.line, long_nop(entry.length));
    else if (!parts.direct_target().empty())
      draft_.add(row.line, Role::instruction, jump(entry, parts));
    else
      draft_.add(row.line, Role::instruction, instruction(entry));
    const bool is_short = entry.length == 2 || parts.operands.starts_with_insensitive("short ");
    const bool has_grown = is_short && draft_.statements.back().text.ends_with(" elsewhere");
    written_.push_back({draft_.statements.size() - 1,
                        static_cast<std::uint8_t>(!has_grown                          ? 0
                                                  : parts.mnemonic.starts_with("jmp") ? 3
                                                                                      : 4)});
    draft_.statements.back().address = row.address;
    draft_.statements.back().name = destination_of(entry, parts);
    for (const Line& marker : entry.markers_after) draft_.add_marker(marker.number, marker.text);
  }

  std::string instruction(const Entry& entry) const {
    std::string text = entry.row.instruction.str();
    // A symbol in angle brackets is a remark. --symbolize-operands prints it in place of rip.
    if (const std::size_t open = text.find('<'); open != std::string::npos && open > 0) {
      text.erase(open);
      const std::string operands = InstructionText(text).operands.str();
      std::size_t hole = std::min(text.find(" ,"), text.find("\t,"));
      if (operands.empty() || operands.ends_with(',') || operands.ends_with("ptr") ||
          operands == "*")
        hole = text.size();
      if (hole != std::string::npos)
        text.insert(hole, spelling_.dialect == Dialect::att ? " (%rip)" : " [rip]");
    }
    text = respell(text, spelling_);
    // objdump prints a displacement of zero only if the encoding has one.
    // A no-op has idle prefixes only once its displacement is as long as it can be.
    if (const std::size_t prefixes = text.rfind(';') + 1;
        entry.length == 0 && StringRef(text).contains(" 0x0("))
      text.insert(prefixes,
                  prefixes > 0 && StringRef(text).contains("nop") ? "{disp32} " : "{disp8} ");
    return text;
  }

  std::string target(const Row& row, StringRef written) const {
    if (const std::optional<std::uint64_t> address = target_address(written)) {
      if (const auto found = lines_by_address_.find(*address); found != lines_by_address_.end())
        return fmt::format(".Lline{}", found->second);
      const auto distance = static_cast<std::int64_t>(*address - row.address.value_or(0));
      if (row.address && distance == static_cast<std::int32_t>(distance))
        return fmt::format(".Lline{}{:+}", row.line, distance);
    }
    const auto [name, offset] = target_name(written).rsplit("+0x");
    for (const unsigned scope : {function_, 0U})
      if (const auto found = lines_by_name_.find({scope, name.str()});
          found != lines_by_name_.end())
        return fmt::format(".Lline{}+0x0{}", found->second, is_hex(offset) ? offset.str() : "");
    return "elsewhere";
  }

  std::string jump(const Entry& entry, const InstructionText& parts) const {
    const bool wide = (entry.length >= 5 || entry.is_near_jump) && parts.is_jump();
    const char* hint = parts.mnemonic.ends_with(",pt")   ? "ds "
                       : parts.mnemonic.ends_with(",pn") ? "cs "
                                                         : "";
    return fmt::format("{}{}{} {}", respell_prefixes(hint + parts.prefixes.str()),
                       wide ? "{disp32} " : "", parts.mnemonic.substr(0, parts.mnemonic.find(',')),
                       target(entry.row, parts.direct_target()));
  }

  Draft& draft_;
  Spelling spelling_;
  std::vector<Written> written_;
  unsigned function_ = 0;  ///< It starts on this line. Local labels are named within it.
  std::map<std::uint64_t, unsigned> lines_by_address_;
  std::map<std::pair<unsigned, std::string>, unsigned> lines_by_name_;
};

}  // namespace

Bytes long_nop(std::size_t length) {
  constexpr const char* usual[] = {"90",
                                   "6690",
                                   "0f1f00",
                                   "0f1f4000",
                                   "0f1f440000",
                                   "660f1f440000",
                                   "0f1f8000000000",
                                   "0f1f840000000000",
                                   "660f1f840000000000",
                                   "662e0f1f840000000000"};
  Bytes bytes = from_hex(usual[std::min(length, std::size(usual)) - 1]);
  bytes.insert(bytes.begin(), length - bytes.size(), 0x66);
  return bytes;
}

Draft draft_of(std::span<const Entry> entries, std::span<const GroupLength> groups,
               Dialect dialect) {
  Draft draft;
  draft.add(0, Role::other, dialect_directive(dialect));
  Writer writer(draft, dialect);
  std::size_t number = 0;
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::find_if(first + 1, entries.end(),
                                  [](const Entry& entry) { return entry.gap == Gap::part; });
    writer.write({first, end}, number++);
    first = end;
  }
  for (const auto& [first, end, length, line] : groups)
    writer.expect_length(first, end - 1, length, line, KnownLength::Kind::binding);
  return draft;
}

}  // namespace cyclecast::input
