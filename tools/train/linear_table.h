// The part of `blocks evaluate` that trains every cheap model and prints the table of them.
#pragma once

#include "train/data_options.h"

namespace cyclecast::tools {

struct TableOptions {
  bool wanted = false;
  bool quick = false;
  std::uint64_t seed = 1;
  std::size_t llvm_mca_blocks = 10'000;
};

/// Adds --table and what goes with it. `options` must outlive the parse.
void add_table_options(CLI::App& command, TableOptions& options);

/// The CPU's best model gets a row, and so does each of `models`. Throws Failure.
void print_table(const TableOptions& options, const DataOptions& data, const std::string& cpu,
                 const std::vector<std::string>& models, bool json, const std::string& html);

}  // namespace cyclecast::tools
