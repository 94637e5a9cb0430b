#include "tables/measured/rows.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <regex>

#include "program/input/tables/csv.h"
#include "support/error.h"
#include "support/process/process.h"
#include "x86/forms.h"

namespace cyclecast::tables {

std::vector<Words> read_rows(const std::string& path, std::size_t columns) {
  const std::string text =
      llvm::StringRef(output_of({{"xz", "--decompress", "--stdout", "--", path}})).lower();
  std::string_view rest = text;
  input::take_row(rest, ",");
  std::vector<Words> rows;
  while (std::optional<std::string_view> row = input::take_row(rest, ",")) {
    Words& cells = rows.emplace_back();
    while (cells.size() < columns) cells.emplace_back(input::take_cell(*row, ","));
    if (!row->empty()) fail("{}:{}: there are over {} columns", path, rows.size() + 1, columns);
  }
  return rows;
}

Words split(std::string_view text, char separator) {
  Words parts;
  for (const llvm::StringRef part : llvm::split(text, separator))
    if (!part.trim().empty()) parts.push_back(part.trim().str());
  return parts;
}

std::optional<float> number_in(const std::string& text) {
  const std::size_t start = text.find_first_of("0123456789");
  if (start == std::string::npos) return std::nullopt;
  return std::stof(text.substr(start));
}

std::optional<x86::FormId> find_nearly(const std::string& mnemonic, const Words& operands) {
  const std::string name =
      fmt::format("{}{}{}", mnemonic, operands.empty() ? "" : " ", fmt::join(operands, ", "));
  if (const auto form = x86::find_form(name)) return form;
  static const std::regex memory(R"(\bm\d*\b)");
  for (const char* size : {"m8", "m16", "m32", "m64", "m128", "m256", "m512"})
    if (const auto form = x86::find_form(std::regex_replace(name, memory, size))) return form;
  return std::nullopt;
}

}  // namespace cyclecast::tables
