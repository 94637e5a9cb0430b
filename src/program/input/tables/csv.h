// Splits CSV into rows and cells, in place. Every reader of users' tables goes through these.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cyclecast::input {

/// Large enough for the longest block, written with spaces.
constexpr std::size_t max_row_size = std::size_t{8} << 20;

constexpr std::string_view usual_delimiters = ",;\t|";

/// Returns the delimiter after the row's first cell, or all the usual ones if it has one cell.
std::string first_delimiter(std::string_view row);

/// Removes the first row from `text` and returns it without its line end. A quoted cell may hold
/// line ends. If `more_follows`, a row that may not be complete is left, and nothing returned.
std::optional<std::string_view> take_row(std::string_view& text, std::string_view delimiters,
                                         bool more_follows = false);

/// Removes the first cell from `row` and returns it without its quotes and outer blanks.
std::string_view take_cell(std::string_view& row, std::string_view delimiters);

/// Empty if the row has too few cells.
std::string_view cell_at(std::string_view row, std::size_t column, std::string_view delimiters);

/// The text of a `#` line, without the quotes and empty cells that a spreadsheet adds.
std::optional<std::string_view> comment_in(std::string_view row);

/// A Markdown fence counts as one.
bool is_empty_row(std::string_view row);

std::size_t count_line_ends(std::string_view text);

}  // namespace cyclecast::input
