#include "gate/programs.h"

#include <sstream>

#include "programs/builds.h"
#include "support/files.h"

namespace cyclecast::bench {

std::vector<std::vector<std::string>> read_rows(const std::string& name, std::size_t columns) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(read_file(bench_path(name)));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream cells(line);
    for (std::string& cell : rows.emplace_back(columns)) std::getline(cells, cell, '\t');
  }
  return rows;
}

std::vector<Program> all_programs() {
  std::vector<Program> programs;
  for (const std::vector<std::string>& row : read_rows("gate/programs.tsv", 5))
    programs.push_back({row[0], row[1], row[2], row[3], row[4]});
  return programs;
}

}  // namespace cyclecast::bench
