// What every reader of a listing fills in, line by line. The listing then checks itself for damage,
// by one rule for all formats (damage.h), and becomes a program.
#pragma once

#include <deque>
#include <vector>

#include "program/input/program.h"
#include "program/input/text/listings/row.h"

namespace cyclecast::input {

/// How a row's address relates to that of the row above it.
enum class Gap : std::uint8_t {
  none,     ///< It must follow directly.
  elided,   ///< The listing says that it has left something out.
  heading,  ///< A function starts, which may lie anywhere.
  part,     ///< The two rows have nothing to do with each other.
};

/// An entry is a row, with what the lines around it say.
struct Entry {
  Row row;
  Gap gap = Gap::none;
  unsigned heading_line = 0;
  bool is_first_of_function = false;  ///< Confirmed by the address in the heading.
  std::vector<Symbol> symbols;        ///< These start here. Their offsets mean nothing.
  SourceLine source;                  ///< Set only where it changes.
  StringRef destination;              ///< If it is set, a call or a jump goes to this symbol.
  std::vector<Line> markers_before;
  std::vector<Line> markers_after;
  bool is_near_jump = false;  ///< The row is a jump with a 32-bit displacement.

  // The listing works out the rest.
  std::uint8_t length = 0;      ///< The distance to the next row, or 0 if unknown.
  bool may_be_shorter = false;  ///< Something that is not listed may lie before the next row.
  unsigned suspect_line = 0;    ///< Any spare bytes before the next row would be this line's.
  std::string damage;
};

/// The entries from `first` up to `end` are this many bytes together, as `line` says.
struct GroupLength {
  std::size_t first, end;
  std::uint64_t length;
  unsigned line;
};

class Listing {
 public:
  /// If `has_shortest_encodings`, the code generator never pads an immediate or a displacement.
  explicit Listing(const Text& text, bool has_shortest_encodings = false)
      : text_(text), has_shortest_encodings_(has_shortest_encodings) {}

  /// Adds a row of code. Any line that is neither added nor skipped must not look like code.
  Entry& add(Row row);
  /// Says that the line is known to hold no code of ours, whatever it looks like.
  void skip(unsigned line) { skipped_.push_back(line); }
  /// Says that the function around this line cannot be trusted.
  void report_damage(unsigned line, std::string_view cause);

  // These apply to the row that is added next.
  void start_function(unsigned line, StringRef name, SymbolKind kind = SymbolKind::function);
  void add_label(StringRef name) { next_.symbols.push_back({0, name.str(), SymbolKind::label}); }
  void allow_gap(Gap gap) { next_.gap = std::max(next_.gap, gap); }
  Entry& next() { return next_; }

  /// If the line is the comment of a marker, this takes it and returns true.
  bool read_marker(const Line& line);
  /// Says how many bytes the entries from `first` to the last one are together.
  void expect_length(std::size_t first, std::uint64_t length, unsigned line);
  /// Keeps a rewritten instruction alive for as long as the listing.
  StringRef keep(std::string text) { return kept_.emplace_back(std::move(text)); }
  std::vector<Entry>& entries() { return entries_; }
  /// Says that the symbols have the underscore that Mach-O puts before every name.
  void expect_leading_underscores() { has_leading_underscores_ = true; }

  /// The result refers to the text. Throws Failure.
  Program assemble();

 private:
  const Text& text_;
  bool has_shortest_encodings_;
  bool has_leading_underscores_ = false;
  std::vector<Entry> entries_;
  Entry next_;
  std::vector<unsigned> skipped_;
  std::vector<GroupLength> groups_;
  std::deque<std::string> kept_;
};

}  // namespace cyclecast::input
