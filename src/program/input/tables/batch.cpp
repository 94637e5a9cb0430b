#include "program/input/tables/batch.h"

#include <fmt/core.h>

#include "program/input/text/hex_text.h"

namespace cyclecast::input {
namespace {

/// Whether a spreadsheet took hex such as 4801e8 for a number, and saved it as 4.80E+11.
bool is_scientific(StringRef cell) {
  const auto [mantissa, exponent] = cell.split('+');
  return is_decimal(exponent) && mantissa.ltrim("0123456789.,").equals_insensitive("e");
}

/// Reads a cell that is not plain digits. Returns why it cannot be read, or nothing.
std::string read_unusual_cell(BatchRow& row) {
  if (row.text.size() > max_row_size) {
    row.hex = row.hex.substr(0, 32);
    return fmt::format("the row is longer than the limit of {} MiB", max_row_size >> 20);
  }
  if (is_scientific(row.hex))
    return "a spreadsheet has turned this hex into a number; format the column as text";
  const std::string plain = plain_characters(row.hex);
  if (const auto error = parse_hex(plain, row.bytes))
    return fmt::format("character {}: {}", error->position + 1, error->cause);
  return row.bytes.empty() ? "no instructions" : "";
}

/// Whether the row is one unquoted list, 0x48,0x01,0xd8, whose commas separate bytes and not cells.
bool is_bare_list(const BatchRow& row) {
  return row.hex.size() <= 4 && row.hex.starts_with("0x") && row.text.starts_with(row.hex) &&
         StringRef(row.text).substr(row.hex.size()).ltrim(", ").starts_with("0x");
}

}  // namespace

/// The usual row, with no quotes to handle and plain hex first, takes two searches.
bool BatchRows::take_plain_row() {
  const std::size_t end = rest_.find('\n');
  if (end == 0 || end > max_row_size) return false;
  row_.text = rest_.substr(0, end - (rest_[end - 1] == '\r'));
  row_.hex = row_.text.substr(0, row_.text.find(chunk_.delimiters[0]));
  if (row_.hex.empty() || !read_plain_hex(row_.hex, row_.bytes)) return false;
  row_.line = line_++;
  row_.error.clear();
  rest_.remove_prefix(end + 1);
  return true;
}

const BatchRow* BatchRows::next() {
  if (unquoted_ && chunk_.hex_column == 0 && take_plain_row()) return &row_;
  while (const auto text = take_row(rest_, chunk_.delimiters)) {
    row_.line = line_;
    line_ += 1 + count_line_ends(*text);
    row_.text = *text;
    row_.hex = cell_at(*text, chunk_.hex_column, chunk_.delimiters);
    row_.error.clear();
    if (!row_.hex.empty() && text->size() <= max_row_size && !text->starts_with('#') &&
        read_plain_hex(row_.hex, row_.bytes))
      return &row_;
    if (const auto comment = comment_in(*text)) {
      if (comments_) comments_->emplace_back(*comment);
    } else if (!is_empty_row(*text) && !StringRef(row_.hex).equals_insensitive("hex")) {
      if (is_bare_list(row_)) row_.hex = *text;
      row_.error = read_unusual_cell(row_);
      if (!row_.error.empty()) row_.bytes.clear();
      return &row_;
    }
  }
  return nullptr;
}

}  // namespace cyclecast::input
