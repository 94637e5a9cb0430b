#pragma once

#include <cstdio>

#include "calibration/linear/table.h"

namespace cyclecast::report {

/// The sizes of the sets, which `first` tells, and the columns' headings. The table is Markdown.
void print_table_heading(const training::TableRow& first, std::FILE* out);
void print_table_row(const training::TableRow& row, std::FILE* out);
void print_table_json(std::span<const training::TableRow> rows, std::FILE* out);

/// A line for each solve.
void print_convergence(std::span<const learn::Convergence> solves, std::FILE* out);

}  // namespace cyclecast::report
