// One program's versions, and what is measured of each. The results stay in CACHE/gate/PROGRAM.
#pragma once

#include "gate/edits.h"
#include "support/stored_file.h"

namespace cyclecast::bench {

struct Trial {
  Trial(const Program& tried, const std::filesystem::path& corpus_cache);

  /// The folders of the unedited program, which is first, and of the edits that have been built.
  std::vector<std::filesystem::path> versions() const;
  /// The program's command in a version's folder, under a tool such as valgrind.
  Command command(const std::filesystem::path& version, std::vector<std::string> tool = {}) const;

  const Program& program;
  std::filesystem::path cache;
  std::filesystem::path folder;
  std::vector<Edit> edits;
};

/// Runs the cyclecast that was built beside this program, and returns the JSON that it prints.
/// `model` is a model file, or empty for the host's.
Json ask_cyclecast(std::vector<std::string> arguments, const std::string& model);

void build_versions(const Trial& trial);
/// Leaves run.json in each version's folder.
void record_versions(const Trial& trial);
/// Leaves cachegrind.out in each version's folder.
void simulate_versions(const Trial& trial);

/// Instructions + 10 × L1 misses + 100 × last-level misses + 10 × mispredictions, from that file.
double formula_cost(const std::filesystem::path& version);

}  // namespace cyclecast::bench
