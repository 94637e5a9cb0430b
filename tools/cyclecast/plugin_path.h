#pragma once

#include <filesystem>

#include "support/error.h"
#include "support/process/process.h"

namespace cyclecast::tools {

constexpr int default_llvm = 22;

/// The plugin for that major version of LLVM, in the lib folder beside this program's bin.
/// Throws Failure if it was not built.
inline std::filesystem::path plugin_path(int llvm = default_llvm) {
  auto path = program_folder().parent_path() / "lib" / fmt::format("cyclecast-llvm{}.so", llvm);
  if (!std::filesystem::exists(path))
    fail(
        "{}: the plugin is not here; install cyclecast's Debian package, or install llvm-{}-dev "
        "and build with -DCYCLECAST_PLUGIN=ON",
        path.string(), llvm);
  return path;
}

}  // namespace cyclecast::tools
