// The programs that the gate and the estimate are tried on.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cyclecast::bench {

struct Program {
  std::string name;        ///< Its recipe's, if it is built.
  std::string group;       ///< "development" or "held out".
  std::string executable;  ///< It is empty for a program of Debian's, which is run as installed.
  std::string input;       ///< What inputs.py makes for it, if anything.
  std::string command;     ///< A run that is short enough to record.

  bool is_built() const { return !executable.empty(); }
};

/// The rows of a table among the benchmarks' files, each with `columns` cells.
std::vector<std::vector<std::string>> read_rows(const std::string& name, std::size_t columns);

/// Those of programs.tsv.
std::vector<Program> all_programs();

}  // namespace cyclecast::bench
