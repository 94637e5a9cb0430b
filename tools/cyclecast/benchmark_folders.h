// For `diff`, a folder of recordings stands for several benchmarks.
#pragma once

#include <string>
#include <vector>

namespace cyclecast::tools {

/// A path is empty if that version lacks the benchmark.
struct BenchmarkFiles {
  std::string name;
  std::string before;
  std::string after;
};

/// Pairs the recordings of two folders by their names. Returns none if the paths are files, or
/// folders with a compilation database. Throws Failure if only one is a folder of recordings.
std::vector<BenchmarkFiles> benchmarks_in(const std::string& before, const std::string& after);

}  // namespace cyclecast::tools
