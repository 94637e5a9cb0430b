#include "report/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace cyclecast::report {

std::string grouped(double number, int decimals) {
  std::string digits = fmt::format("{:.{}f}", number, decimals);
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > sign + 3; end -= 3)
    digits.insert(end - 3, 1, ',');
  return digits;
}

std::string amount_text(double amount) {
  const bool is_whole = std::abs(amount - std::round(amount)) < 0.005;
  return grouped(amount, amount >= 100 || is_whole ? 0 : 2);
}

std::string percent_text(double percent) { return grouped(percent, 1) + '%'; }

std::string signed_percent(double percent) {
  const double shown = std::round(10 * percent) / 10 + 0.0;
  return fmt::format("{}{}", shown < 0 ? "" : "+", percent_text(shown));
}

std::string change_text(double before, double after) {
  return before == 0 && after > 0 ? "new" : signed_percent(percent_of(after - before, before));
}

std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  constexpr std::string_view ellipsis = "...";
  const auto continues_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  std::size_t end = longest - std::min(longest, ellipsis.size());
  while (end > 0 && continues_character(text[end])) --end;
  return std::string(text.substr(0, end)).append(ellipsis);
}

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = std::toupper(static_cast<unsigned char>(text[0]));
  return text;
}

}  // namespace cyclecast::report
