#pragma once

#include <string>
#include <string_view>

namespace cyclecast::report {

/// Appends one cell that a spreadsheet will show as this text, and never run as a formula.
void append_text_cell(std::string& row, std::string_view text);

/// Appends a non-negative number with three decimals.
void append_number_cell(std::string& row, float value);

inline constexpr std::size_t most_number_size = 24;

/// The same into a buffer of at least `most_number_size`. Returns the end of the number.
char* write_number_cell(char* text, float value);

}  // namespace cyclecast::report
