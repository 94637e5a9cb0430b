// A quote opens a cell only at the cell's start, and only if its partner ends the cell. So a stray
// quote corrupts one row and cannot swallow those after it.
//
// No library fits. libcsv lets an open quote run on through the file, and fast-cpp-csv-parser needs
// the delimiter and the columns at compile time. --batch also has to cut a stream into chunks of
// whole rows for its threads, and to read them without a copy.
#include "program/input/tables/csv.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace cyclecast::input {
namespace {

using llvm::StringRef;

constexpr std::size_t not_found = std::string_view::npos;

bool is_one_of(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }

/// The length of the quoted cell that starts `text`: 0 if there is none, `not_found` if it is open.
std::size_t quoted_length(StringRef text, std::string_view delimiters) {
  std::size_t end = 0;
  while (end < text.size() && text[end] == ' ') ++end;
  if (end == text.size() || text[end] != '"') return 0;
  do {
    end = text.find('"', end + 1);
    if (end++ == not_found) return not_found;
  } while (text.substr(end).starts_with("\""));
  const StringRef after = text.substr(end).ltrim(" \r");
  return after.empty() || after[0] == '\n' || is_one_of(after[0], delimiters) ? end : 0;
}

}  // namespace

std::string first_delimiter(std::string_view row) {
  const std::size_t quoted = quoted_length(row, usual_delimiters);
  const std::size_t found = row.find_first_of(usual_delimiters, quoted == not_found ? 0 : quoted);
  return std::string(found == not_found ? usual_delimiters : row.substr(found, 1));
}

std::optional<std::string_view> take_row(std::string_view& text, std::string_view delimiters,
                                         bool more_follows) {
  std::size_t end = text.find('\n');
  if (text.substr(0, end).find('"') != not_found && !text.starts_with('#')) {
    for (end = 0; end < text.size() && text[end] != '\n'; end += is_one_of(text[end], delimiters)) {
      const std::size_t quoted = quoted_length(text.substr(end, max_row_size), delimiters);
      if (quoted == not_found && more_follows && text.size() < max_row_size) return std::nullopt;
      if (quoted != not_found) end += quoted;
      while (end < text.size() && text[end] != '\n' && !is_one_of(text[end], delimiters)) ++end;
      if (end == text.size()) break;
    }
  }
  if (text.empty() || (end >= text.size() && more_follows)) return std::nullopt;
  std::string_view row = text.substr(0, end);
  text.remove_prefix(std::min(row.size() + 1, text.size()));
  if (row.ends_with('\r')) row.remove_suffix(1);
  return row;
}

std::string_view take_cell(std::string_view& row, std::string_view delimiters) {
  std::size_t quoted = quoted_length(row, delimiters);
  if (quoted == not_found) quoted = 0;
  std::size_t end = row.size();
  for (const char delimiter : delimiters)
    end = std::min(end, row.substr(0, end).find(delimiter, quoted));
  std::string_view cell = row.substr(0, end);
  row.remove_prefix(std::min(end + 1, row.size()));
  if (quoted > 0) cell = StringRef(cell).take_front(quoted - 1).ltrim().drop_front();
  const bool padded = !cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ');
  return padded ? std::string_view(StringRef(cell).trim()) : cell;
}

std::string_view cell_at(std::string_view row, std::size_t column, std::string_view delimiters) {
  for (; column > 0; --column) take_cell(row, delimiters);
  return take_cell(row, delimiters);
}

std::optional<std::string_view> comment_in(std::string_view row) {
  StringRef text = StringRef(row).ltrim().rtrim(",;\t ");
  if (text.consume_front("\"#")) return text.rtrim('"').trim();
  if (text.consume_front("#")) return text.trim();
  return std::nullopt;
}

bool is_empty_row(std::string_view row) {
  return row.find_first_not_of(",;|\t \"\x1a") == not_found || row.starts_with("```");
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = text.find('\n'); at != not_found; at = text.find('\n', at + 1)) ++count;
  return count;
}

}  // namespace cyclecast::input
