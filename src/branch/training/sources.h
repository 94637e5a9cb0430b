// Whatever users name as data: source files, IR, collected folders and stored tables.
#pragma once

#include <filesystem>
#include <functional>

#include "branch/training/extract.h"

namespace cyclecast::branches {

/// How to turn C and C++ into IR.
struct Compiler {
  std::function<std::filesystem::path()> plugin;  ///< Asked for only when there is source.
  std::vector<std::string> flags;
};

/// The path itself or, if it is a folder that holds no bitcode, the folders in it that do. Throws
/// Failure if there are none.
std::vector<std::filesystem::path> expand_source(const std::filesystem::path& path);

/// Calls `use` on a file with the IR of a C, C++, .ll or .bc file, which may not outlast the call.
/// The compiler's warnings go to standard error. Throws Failure.
void with_ir(const std::filesystem::path& file, const Compiler& compiler,
             const std::function<void(const std::filesystem::path&)>& use);

/// Every site of such a file. Throws Failure.
BranchTable read_code(const std::filesystem::path& file, const Compiler& compiler,
                      Extraction extraction);

/// The sites of all the paths, each expanded as above, with the named features. Throws Failure.
BranchTable read_sources(const std::vector<std::string>& paths,
                         std::span<const std::string> features, Extraction extraction = {},
                         const Compiler& compiler = {});

/// The corpus's table.
std::string committed_table();

}  // namespace cyclecast::branches
