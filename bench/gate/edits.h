// The edits of a program that the gate is tried on.
#pragma once

#include "gate/programs.h"
#include "programs/builds.h"

namespace cyclecast::bench {

struct Edit {
  std::string name;
  std::string kind;    ///< What it was written to act through: core, memory, branches or kernel.
  std::string script;  ///< It changes the source before the build.
  corpus::Environment environment;
  /// The script takes one of Debian's patches away, so that the unedited build is the later one.
  bool undoes_patch = false;
};

/// The program's rows of edits.tsv, and those of its Debian patches that change C or C++.
std::vector<Edit> edits_of(const Program& program, const std::filesystem::path& cache);

}  // namespace cyclecast::bench
