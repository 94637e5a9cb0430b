// Whatever users name as data: source files, IR, collected folders and stored tables.
#pragma once

#include <filesystem>
#include <functional>

#include "training/branches/table.h"

namespace cyclecast::branches {

/// How to turn C and C++ into IR.
struct Compiler {
  std::function<std::filesystem::path()> plugin;  ///< Asked for only when there is source.
  std::vector<std::string> flags;
};

/// Every branch of a C, C++, .ll or .bc file. The compiler's warnings go to standard error.
/// Throws Failure.
BranchTable read_code(const std::filesystem::path& file, const Compiler& compiler,
                      bool with_profile);

/// The branches of all the paths, with the named features. A folder that holds no bitcode stands
/// for the folders in it. Throws Failure.
BranchTable read_sources(const std::vector<std::string>& paths,
                         std::span<const std::string> features, const Compiler& compiler = {});

/// The corpus's table in the checkout.
std::string committed_table();

}  // namespace cyclecast::branches
