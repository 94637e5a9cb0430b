// The table of versions, which each step of the benchmark reads or writes as CSV.
#pragma once

#include <string>
#include <vector>

#include "support/hex.h"

namespace cyclecast::bench {

struct Version {
  Bytes code;         ///< The whole function, with its `ret`.
  double cycles = 0;  ///< Per call, or 0 before it has been timed.
  std::string kernel;
  std::string name;
  std::string split;  ///< "train" or "test", the same for all versions of a kernel.
  Bytes constants;    ///< What its RIP-relative operands read.
};

/// Throws Failure, naming the line.
std::vector<Version> read_versions(const std::string& path);

void write_versions(const std::string& path, const std::vector<Version>& versions);

}  // namespace cyclecast::bench
