// The programs that the gate is tried on, and the edits of each.
#pragma once

#include "programs/builds.h"

namespace cyclecast::bench {

struct Program {
  std::string name;  ///< Its recipe's.
  std::string group;
  std::string executable;
  /// A run that is short enough to record. If it is empty, the recipe's workload is only timed.
  std::string command;
};

extern const std::vector<Program> programs;

struct Edit {
  std::string name;
  std::string script;  ///< It changes the source before the build.
  corpus::Environment environment;
  /// The script takes one of Debian's patches away, so that the unedited build is the later one.
  bool undoes_patch = false;
};

/// The program's rows of edits.tsv, and those of its Debian patches that change C or C++.
std::vector<Edit> edits_of(const Program& program, const std::filesystem::path& cache);

}  // namespace cyclecast::bench
