// The tables that describe a counted run, as cells that both the text and the page can show.
#pragma once

#include "report/estimates.h"

namespace cyclecast::report {

/// Every column but the last holds numbers.
struct Table {
  std::string title;
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
};

/// Returns a sentence on the run's cycles and instructions.
std::string run_summary(const estimate::Totals& totals);
/// These rank the first `most` functions, and the hottest loops and lines.
std::vector<Table> run_tables(Functions functions, const estimate::Run& run, std::size_t most);

/// Returns a sentence on whether the executions have become more, or more expensive.
std::string run_change_summary(const Diff& diff);
/// These have the totals of both runs, and the functions that have changed most.
std::vector<Table> run_change_tables(const Diff& diff);

}  // namespace cyclecast::report
