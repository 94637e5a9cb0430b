// How every report writes numbers and long names.
#pragma once

#include <string>
#include <string_view>

namespace cyclecast::report {

/// A smaller share would read 0.0%, so no table lists it.
inline constexpr double least_percent = 0.05;

/// Returns `part` of `whole` in percent, and 0 of nothing.
inline double percent_of(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

/// Such as "1,234,567" or "1,141.3".
std::string grouped(double number, int decimals = 0);
/// Like `grouped`, but a small mean keeps its fraction, as in "0.25".
std::string amount_text(double amount);
/// Such as "12.5%".
std::string percent_text(double percent);
/// Such as "+12.5%". A tiny fall reads "+0.0%".
std::string signed_percent(double percent);
/// The change in percent, or "new" for a rise from nothing.
std::string change_text(double before, double after);

/// Cuts a text of more than `longest` bytes between two characters, and ends it with "...".
std::string shortened(std::string_view text, std::size_t longest);
/// Returns the path without its folders.
std::string file_name(const std::string& path);
std::string capitalized(std::string text);

}  // namespace cyclecast::report
