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

char* write_number_cell(char* text, float value) {
  // In whole thousandths, since printing a float would take as long as predicting the block.
  const std::uint64_t thousandths = (static_cast<std::uint64_t>(value * 2000.0) + 1) / 2;
  char* const point = std::to_chars(text, text + most_number_size - 4, thousandths / 1000).ptr;
  const unsigned fraction = thousandths % 1000;
  point[0] = '.';
  point[1] = static_cast<char>('0' + fraction / 100);
  point[2] = static_cast<char>('0' + fraction / 10 % 10);
  point[3] = static_cast<char>('0' + fraction % 10);
  return point + 4;
}

void append_number_cell(std::string& row, float value) {
  std::array<char, most_number_size> text;
  row.append(text.data(), write_number_cell(text.data(), value) - text.data());
}

}  // namespace cyclecast::report
