#pragma once

#include <string>
#include <vector>

namespace cyclecast::estimate {

struct Compilation {
  std::string file;
  std::string folder;              ///< Empty for here.
  std::vector<std::string> flags;  ///< Without the compiler, the file and any that write files.
};

/// The C and C++ entries of a compilation database, which `path` names. Throws Failure.
std::vector<Compilation> read_compile_commands(const std::string& text, const std::string& path);

}  // namespace cyclecast::estimate
