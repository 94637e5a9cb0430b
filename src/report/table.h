// A result as sentences and tables, which text, Markdown and a page each show in their own way.
#pragma once

#include <cstdio>

#include "estimate/function.h"

namespace cyclecast::report {

/// The code that a row is about. A page links to it.
struct Subject {
  const estimate::FunctionEstimate* function = nullptr;
  std::optional<flow::BlockIndex> block;
  flow::Place line;
};

struct Row {
  std::vector<std::string> numbers;
  std::string name;
  std::string remark;  ///< It follows the name directly, so it starts with a blank or a comma.
  Subject subject;
};

struct Table {
  std::string title;
  std::vector<std::string> headings;  ///< One for each number, and the last for the names.
  std::vector<Row> rows;
  bool names_code = true;              ///< The names are the user's, and not our words.
  std::vector<std::string> footnotes;  ///< Each starts with its mark.

  /// Adds the footnote unless the table has it, and returns its mark, such as " [1]".
  std::string footnote(const std::string& text);
};

struct Summary {
  std::string basis;  ///< A sentence that names the CPU and where the counts come from.
  std::vector<std::string> sentences;
  std::vector<Table> tables;

  /// A table without rows is left out.
  void add(Table table);
};

void print_table(const Table& table, std::FILE* out);
void print_summary(const Summary& summary, std::FILE* out);

}  // namespace cyclecast::report
