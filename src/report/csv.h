#pragma once

#include <string>
#include <string_view>

namespace cyclecast::report {

/// Appends one cell that a spreadsheet will show as this text, and never run as a formula.
void append_text_cell(std::string& row, std::string_view text);

/// Appends a non-negative number with three decimals.
void append_number_cell(std::string& row, float value);

}  // namespace cyclecast::report
