#include "program/input/text/listings/listing.h"

#include <set>
#include <utility>

#include "program/input/text/assembly/syntax.h"
#include "program/input/text/listings/damage.h"
#include "program/input/text/listings/writer.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

Dialect dialect_of(const std::vector<Entry>& entries) {
  for (const Entry& entry : entries)
    if (const auto dialect = dialect_of_instruction(entry.row.instruction)) return *dialect;
  return Dialect::att;
}

/// A stripped function has no heading, but it shows where it starts by being called.
void start_called_functions(std::span<Entry> part) {
  std::set<std::uint64_t> called;
  for (std::size_t index = 0; index + 1 < part.size(); ++index) {
    const InstructionText parts(part[index].row.instruction);
    const auto target = parts.is_call() ? target_address(parts.direct_target()) : std::nullopt;
    // A call to the next instruction is one that the linker has yet to fill in.
    if (target && target != part[index + 1].row.address) called.insert(*target);
  }
  for (Entry& entry : part) {
    if (!called.contains(*entry.row.address)) continue;
    if (entry.symbols.empty()) entry.symbols.emplace_back();
    entry.symbols.front().kind = SymbolKind::function;
  }
}

}  // namespace

Entry& Listing::add(Row row) {
  next_.row = std::move(row);
  if (next_.row.comment.contains('-'))
    next_.markers_after.push_back({next_.row.line, next_.row.comment});
  return entries_.emplace_back(std::exchange(next_, {}));
}

void Listing::report_damage(unsigned line, std::string_view cause) {
  Entry& entry = entries_.empty() || next_.gap >= Gap::heading ? next_ : entries_.back();
  if (entry.damage.empty()) entry.damage = text_.message(line, cause);
}

void Listing::start_function(unsigned line, StringRef name, SymbolKind kind) {
  if (std::ranges::count(next_.symbols, name, &Symbol::name) == 0)
    next_.symbols.push_back({0, name.str(), kind});
  if (kind == SymbolKind::label) return;
  allow_gap(Gap::heading);
  if (next_.heading_line == 0) next_.heading_line = line;
  skip(line);
}

bool Listing::read_marker(const Line& line) {
  const StringRef comment = line.text.ltrim("#;/ \t");
  if (!comment.starts_with("LLVM-MCA-") && !comment.starts_with("OSACA-")) return false;
  const bool ends = comment.contains("-END") && !entries_.empty();
  (ends ? entries_.back().markers_after : next_.markers_before).push_back(line);
  return true;
}

void Listing::expect_length(std::size_t first, std::uint64_t length, unsigned line) {
  if (first < entries_.size())
    groups_.push_back({first, entries_.size(), length, line});
  else if (length > 0)
    report_damage(line, fmt::format("{} bytes of code are missing above this", length));
}

Program Listing::assemble() {
  if (!next_.damage.empty()) throw Failure(next_.damage);
  check_architecture(text_, entries_);
  const Dialect dialect = dialect_of(entries_);
  for (auto first = entries_.begin(); first != entries_.end();) {
    const auto end = std::find_if(first + 1, entries_.end(),
                                  [](const Entry& entry) { return entry.gap == Gap::part; });
    // On perf's screen only the targets of jumps have addresses.
    if (std::all_of(first, end, [](const Entry& entry) { return entry.row.address.has_value(); })) {
      follow_addresses(text_, {first, end});
      start_called_functions({first, end});
    }
    first = end;
  }
  check_bytes_against_text(text_, entries_);
  check_jump_targets(text_, entries_);
  check_lines_left_out(text_, std::move(skipped_), dialect, entries_);
  Draft draft = draft_of(entries_, groups_, dialect);
  draft.has_shortest_encodings = has_shortest_encodings_;
  draft.has_leading_underscores = has_leading_underscores_;
  return assemble_draft(std::move(draft), text_);
}

}  // namespace cyclecast::input
