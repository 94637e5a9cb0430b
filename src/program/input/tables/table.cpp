// The reader finds the header, if there is one, and then hands out whole rows in chunks.
#include "program/input/tables/table.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/hex_text.h"
#include "program/input/text/text.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

std::vector<std::string> column_names(std::string_view row, std::string_view delimiters) {
  std::vector<std::string> names;
  while (!row.empty())
    names.push_back(StringRef(plain_characters(take_cell(row, delimiters))).trim().lower());
  return names;
}

/// Which column a header gives to the blocks. Nothing if these are not a header's names.
std::optional<std::size_t> hex_column_of(const std::vector<std::string>& names) {
  if (const auto hex = std::ranges::find(names, "hex"); hex != names.end())
    return hex - names.begin();
  constexpr std::string_view other_names[] = {"block", "blocks",       "basic block", "bytes",
                                              "code",  "machine code", "encoding"};
  const auto found = std::ranges::find_if(names, [&](StringRef name) {
    return std::ranges::count(other_names, std::string_view(name)) > 0 ||
           name.starts_with("hex ") || name.starts_with("hex_") || name.ends_with("_hex");
  });
  if (found != names.end() && (found == names.begin() || !is_hex(names[0])))
    return found - names.begin();
  if (names.size() > 1 && !is_hex(names[0]) && std::ranges::count(names, "cycles") > 0) return 0;
  return std::nullopt;
}

}  // namespace

TableReader::TableReader(const std::string& path) : file_(open_input(path)) {
  std::string& text = pending_.text;
  while (text.find_first_of("\r\n") == std::string::npos && text.size() < max_row_size &&
         read_more()) {
  }
  if (is_utf16(text)) read_rest(file_, text);
  text = to_utf8(text, name());
  if (StringRef(text).take_front(8).contains('\0'))
    fail("{}: not a table of blocks in hex: it holds binary data", name());
  returns_end_lines_ = text.find('\n') == std::string::npos && text.find('\r') + 1 < text.size() &&
                       text.find('\r') != std::string::npos;
  if (returns_end_lines_) std::ranges::replace(text, '\r', '\n');
  find_header();
}

bool TableReader::read_more() {
  std::string& text = pending_.text;
  const std::size_t old_size = text.size();
  ended_ = ended_ || !file_.read_some(text);
  if (returns_end_lines_) std::replace(text.begin() + old_size, text.end(), '\r', '\n');
  return !ended_;
}

// The header is the first row that names a column of blocks, unless a block comes before it.
void TableReader::find_header() {
  constexpr std::size_t most_title_rows = 20;
  std::vector<std::string> above;
  std::size_t titles = 0;
  Bytes bytes;
  pending_.delimiters = usual_delimiters;
  for (std::size_t offset = 0; titles < most_title_rows && offset < max_row_size;) {
    std::string_view rest = std::string_view(pending_.text).substr(offset);
    const auto row = take_row(rest, usual_delimiters, !ended_);
    if (!row && (ended_ || rest.size() > max_row_size)) return;
    if (!row) {
      read_more();
      continue;
    }
    offset = pending_.text.size() - rest.size();
    if (!is_empty_row(*row) && !comment_in(*row)) {
      const std::string delimiters = first_delimiter(*row);
      const std::vector<std::string> names = column_names(*row, delimiters);
      if (const auto column = hex_column_of(names)) {
        header_ = names;
        preamble_ = std::move(above);
        const std::size_t lines =
            count_line_ends(std::string_view(pending_.text).substr(0, offset));
        pending_ = {pending_.text.substr(offset), lines + 1, delimiters, *column};
        return;
      }
      if (!parse_hex(names[0], bytes) && !bytes.empty()) {
        pending_.delimiters = delimiters;
        return;
      }
      ++titles;
    }
    above.emplace_back(*row);
  }
}

/// How much of the pending text is whole rows.
std::size_t TableReader::whole_rows() {
  std::string_view text = pending_.text;
  if (text.find('"') == std::string::npos) return text.rfind('\n') + 1;
  while (take_row(text, pending_.delimiters, true)) {
  }
  return pending_.text.size() - text.size();
}

bool TableReader::next(TableChunk& chunk) {
  std::string& text = pending_.text;
  std::size_t size = whole_rows();
  while (size == 0) {
    // Of a row past the limit, keep only enough for its reader to see that it is.
    if (text.size() > max_row_size) text.resize(max_row_size + 1);
    const std::size_t old_size = text.size();
    if (!read_more()) break;
    if (text.find('\n', old_size) != std::string::npos) size = whole_rows();
  }
  if (size == 0) size = text.size();
  chunk.text.assign(text, 0, size);
  chunk.first_line = pending_.first_line;
  chunk.delimiters = pending_.delimiters;
  chunk.hex_column = pending_.hex_column;
  pending_.first_line += count_line_ends(chunk.text);
  text.erase(0, size);
  return size > 0;
}

}  // namespace cyclecast::input
