#include "program/input/text/listings/layout.h"

#include <re2/re2.h>

#include "program/flow/instruction.h"

namespace cyclecast::input {
namespace {

using Fields = llvm::SmallVector<std::pair<StringRef, StringRef>>;

/// Returns the named groups, if the line matches.
std::optional<Fields> match(const RE2& pattern, StringRef line) {
  line = line.trim();
  llvm::SmallVector<re2::StringPiece, 16> groups(pattern.NumberOfCapturingGroups() + 1);
  if (!pattern.Match({line.data(), line.size()}, 0, line.size(), RE2::UNANCHORED, groups.data(),
                     groups.size()))
    return std::nullopt;
  Fields fields;
  for (const auto& [name, index] : pattern.NamedCapturingGroups())
    fields.emplace_back(name, StringRef(groups[index].data(), groups[index].size()).trim());
  return fields;
}

StringRef field_of(const Fields& fields, StringRef name) {
  const auto* found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? "" : found->second;
}

std::optional<std::uint64_t> number_of(const Fields& fields, StringRef name, unsigned radix) {
  std::uint64_t number = 0;
  return field_of(fields, name).getAsInteger(radix, number) ? std::nullopt : std::optional(number);
}

bool holds(const Text& text, StringRef part) {
  return std::ranges::any_of(text.lines,
                             [&](const Line& line) { return line.text.contains(part); });
}

class LayoutReader {
 public:
  LayoutReader(const Text& text, const Layout& layout)
      : text_(text),
        layout_(layout),
        listing_(text, layout.has_shortest_encodings),
        has_drafts_(layout.final_listing && holds(text, layout.final_listing)),
        // .NET's listings for comparing have this in place of every address, of any size.
        has_true_sizes_(!holds(text, "0xD1FFAB1E")),
        in_draft_(has_drafts_),
        in_code_(layout.starts_in_code) {}

  Program read() {
    std::deque<std::pair<Meaning, RE2>> rules;
    for (const auto& [meaning, pattern] : layout_.rules)
      rules.emplace_back(std::piecewise_construct, std::tuple(meaning),
                         std::tuple(pattern, RE2::Latin1));
    for (const Line& line : text_.lines) {
      if (listing_.read_marker(line)) continue;
      for (const auto& [meaning, pattern] : rules) {
        if (!in_code_ && meaning <= Meaning::garbled) continue;
        if (in_draft_ && meaning != Meaning::heading && meaning != Meaning::foreign) continue;
        const std::optional<Fields> fields = match(pattern, line.text);
        if (fields) take(line.number, meaning, *fields);
        if (fields) break;
      }
      if (!in_code_ || in_draft_) listing_.skip(line.number);
      if (has_drafts_ && line.text.contains(layout_.final_listing)) in_draft_ = false;
    }
    cut_dump();
    return listing_.assemble();
  }

 private:
  struct Remark {
    unsigned line;
    SourceLine source;
    StringRef callee;
    bool starts_instruction;
  };

  void take(unsigned line, Meaning meaning, const Fields& fields) {
    if (meaning == Meaning::foreign)
      text_.fail_at(line, "this is not code for x86-64; make the listing again for x64");
    if (meaning != Meaning::row) listing_.skip(line);
    if (meaning >= Meaning::garbled && meaning <= Meaning::stop) cut_dump();
    if (meaning == Meaning::garbled) listing_.report_damage(line, "these bytes are garbled");
    if (meaning == Meaning::heading || meaning == Meaning::start) start(line, fields);
    if (meaning == Meaning::resume) listing_.allow_gap(Gap::elided);
    in_code_ |= meaning >= Meaning::heading && meaning <= Meaning::resume;
    check_sizes(line, fields);
    if (meaning == Meaning::stop) {
      listing_.allow_gap(Gap::part);
      in_code_ = false;
      in_draft_ = has_drafts_;
    }
    if (const StringRef label = field_of(fields, "label"); !label.empty()) {
      listing_.add_label(label);
      label_entry_ = listing_.entries().size();
    }
    if (const StringRef file = field_of(fields, "file"); !file.empty()) file_ = file;
    const Remark remark{
        line,
        {file_.str(), static_cast<unsigned>(number_of(fields, "line", 10).value_or(0))},
        field_of(fields, "callee"),
        meaning == Meaning::place};
    const auto address = number_of(fields, "address", 16), hole = number_of(fields, "hole", 10);
    if (meaning != Meaning::place && meaning != Meaning::remark)
      apply(remark, listing_.next());
    else if (address || hole || !remarks_.empty())
      remarks_.emplace(address ? *address : hole ? *hole : remarks_.rbegin()->first, remark);
    else if (listing_.next().gap != Gap::part && !listing_.entries().empty())
      apply(remark, listing_.entries().back());
    if (meaning <= Meaning::dump) add_code({.line = line, .address = address}, meaning, fields);
  }

  static void apply(const Remark& remark, Entry& entry) {
    if (remark.source.line > 0) entry.source = remark.source;
    if (entry.destination.empty()) entry.destination = remark.callee;
  }

  void start(unsigned line, const Fields& fields) {
    listing_.allow_gap(Gap::part);
    known_.reset();
    if (!field_of(fields, "label").empty()) known_ = {listing_.entries().size(), 0};
    std::string owner = field_of(fields, "owner").str();
    std::ranges::replace(owner, '/', '.');
    if (const StringRef name = field_of(fields, "name"); !name.empty()) {
      listing_.next().symbols.clear();  // A method that cannot be compiled has only a heading.
      listing_.start_function(line, owner.empty() ? name.str() : owner + "::" + name.str());
    }
  }

  void check_sizes(unsigned line, const Fields& fields) {
    if (!has_true_sizes_ || !in_code_) return;
    if (const auto size = number_of(fields, "size", 10))
      listing_.expect_length(label_entry_, *size, line);
    const auto total = number_of(fields, "total", 10);
    const auto offset = total ? total : number_of(fields, "offset", 16);
    // The cold part of a method that is split counts from 0 again.
    if (offset > 0 && known_) listing_.expect_length(known_->first, *offset - known_->second, line);
    if (offset) known_ = {listing_.entries().size(), *offset};
    if (total) known_.reset();
  }

  void add_code(Row row, Meaning meaning, const Fields& fields) {
    std::string digits = field_of(fields, "bytes").str();
    std::erase_if(digits, [](char c) { return c == ' ' || c == '|'; });
    if (!digits.empty() && !read_plain_hex(digits, row.bytes))
      return listing_.report_damage(row.line, "these bytes are garbled");
    if (meaning == Meaning::dump) {
      if (!dump_.empty() && row.address != dump_start_ + dump_.size()) cut_dump();
      if (dump_.empty()) dump_start_ = row.address.value_or(0);
      dump_.insert(dump_.end(), row.bytes.begin(), row.bytes.end());
      dump_lines_.resize(dump_.size(), row.line);
      return;
    }
    // In a paste with no headings, a function starts where the offsets do.
    if (row.address == 0) listing_.allow_gap(Gap::part);
    (layout_.add_row ? row.instruction : row.doubtful) = field_of(fields, "text");
    layout_.add_row ? layout_.add_row(listing_, std::move(row))
                    : void(listing_.add(std::move(row)));
  }

  void cut_dump() {
    for (std::size_t offset = 0, length = 0; offset < dump_.size(); offset += length) {
      const ByteView rest = ByteView(dump_).subspan(offset);
      const auto instruction = flow::decode(rest);
      const std::uint64_t begin = dump_start_ + offset;
      length = instruction ? instruction->length : rest.size();
      Entry& entry =
          listing_.add({dump_lines_[offset], begin, {rest.begin(), rest.begin() + length}});
      for (auto one = remarks_.lower_bound(
               begin - std::min<std::uint64_t>(begin, layout_.remark_reach - 1));
           one != remarks_.end() && one->first < begin + length; ++one) {
        apply(one->second, entry);
        if (one->first == begin || !instruction) one->second.starts_instruction = false;
      }
    }
    for (const auto& [address, remark] : remarks_)
      if (remark.starts_instruction)
        text_.fail_at(remark.line,
                      "its bytes are missing from the hex below the function, or are not x86-64");
    dump_.clear();
    dump_lines_.clear();
    remarks_.clear();
  }

  const Text& text_;
  Layout layout_;  ///< A copy, since `add_row` may keep state.
  Listing listing_;
  bool has_drafts_;
  bool has_true_sizes_;
  bool in_draft_;
  bool in_code_;
  StringRef file_;
  std::size_t label_entry_ = 0;
  /// These are the last entry whose offset was given, and that offset.
  std::optional<std::pair<std::size_t, std::uint64_t>> known_;
  // These hold the dump that has not yet been cut into instructions.
  std::uint64_t dump_start_ = 0;
  Bytes dump_;
  std::vector<unsigned> dump_lines_;
  std::multimap<std::uint64_t, Remark> remarks_;
};

}  // namespace

bool has_layout(const Text& text, const Layout& layout) {
  constexpr std::size_t clue_lines = 2000, row_lines = 60;
  const RE2 clue(layout.clue, RE2::Latin1);
  if (std::ranges::any_of(text.first_lines(clue_lines),
                          [&](const Line& line) { return match(clue, line.text).has_value(); }))
    return true;
  if (!layout.has_distinct_rows) return false;
  const RE2 row(std::ranges::find(layout.rules, Meaning::row, &LineRule::meaning)->pattern,
                RE2::Latin1);
  std::size_t rows = 0, others = 0;
  for (const Line& line : text.first_lines(row_lines)) {
    if (match(row, line.text))
      ++rows;
    else
      others += parse_row(line).is_code();
  }
  return rows > 1 && rows > others;
}

Program read_layout(const Text& text, const Layout& layout) {
  return LayoutReader(text, layout).read();
}

}  // namespace cyclecast::input
