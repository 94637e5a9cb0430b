#include "report/csv.h"

#include <array>
#include <charconv>
#include <cstdint>

namespace cyclecast::report {

void append_text_cell(std::string& row, std::string_view text) {
  const bool like_formula = text.find_first_of("=+-@\t\r") == 0;
  const bool needs_quotes = text.find_first_of(",\"\r\n") != std::string_view::npos;
  if (needs_quotes) row += '"';
  if (like_formula) row += '\'';
  for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
  if (needs_quotes) row += '"';
}

void append_number_cell(std::string& row, float value) {
  // In whole thousandths, since printing a float would take as long as predicting the block.
  const std::uint64_t thousandths = (static_cast<std::uint64_t>(value * 2000.0) + 1) / 2;
  std::array<char, 32> text;
  char* const point = std::to_chars(text.begin(), text.begin() + 24, thousandths / 1000).ptr;
  char* const end = std::to_chars(point, text.end(), 1000 + thousandths % 1000).ptr;
  *point = '.';
  row.append(text.begin(), end);
}

}  // namespace cyclecast::report
