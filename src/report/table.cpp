#include "report/table.h"

#include <fmt/format.h>

namespace cyclecast::report {

std::string Table::footnote(const std::string& text) {
  for (std::size_t number = 1;; ++number) {
    const std::string marked = fmt::format("[{}] {}", number, text);
    if (number > footnotes.size()) footnotes.push_back(marked);
    if (footnotes[number - 1] == marked) return fmt::format(" [{}]", number);
  }
}

void Summary::add(Table table) {
  if (!table.rows.empty()) tables.push_back(std::move(table));
}

void print_table(const Table& table, std::FILE* out) {
  std::vector<std::size_t> widths;
  for (std::size_t i = 0; i + 1 < table.headings.size(); ++i) {
    std::size_t& width = widths.emplace_back(table.headings[i].size());
    for (const Row& row : table.rows) width = std::max(width, row.numbers[i].size());
  }
  const auto print_row = [&](const std::vector<std::string>& numbers, const std::string& name) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      fmt::print(out, "  {:>{}}", numbers[i], widths[i]);
    fmt::print(out, "{}{}\n", name.empty() ? "" : "  ", name);
  };
  fmt::print(out, "\n{}\n", table.title);
  print_row(table.headings, table.headings.back());
  for (const Row& row : table.rows) print_row(row.numbers, row.name + row.remark);
  for (const std::string& footnote : table.footnotes) fmt::print(out, "  {}\n", footnote);
}

void print_summary(const Summary& summary, std::FILE* out) {
  if (!summary.basis.empty()) fmt::print(out, "{}\n", summary.basis);
  for (const std::string& sentence : summary.sentences) fmt::print(out, "{}\n", sentence);
  for (const Table& table : summary.tables) print_table(table, out);
}

}  // namespace cyclecast::report
