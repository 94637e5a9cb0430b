// The plugins, which are in the lib folder beside this program's bin.
#pragma once

#include <filesystem>

#include "support/error.h"
#include "support/process/llvm_programs.h"
#include "support/process/process.h"

namespace cyclecast::tools {

inline std::filesystem::path plugin_file(int llvm) {
  return program_folder().parent_path() / "lib" / fmt::format("cyclecast-llvm{}.so", llvm);
}

/// The major versions of LLVM whose plugins are installed, newest first.
inline std::vector<int> plugin_versions() {
  std::vector<int> versions(llvm_versions.begin(), llvm_versions.end());
  std::erase_if(versions, [](int llvm) { return !exists(plugin_file(llvm)); });
  return versions;
}

/// The newest of those, which is the version that this program was built with.
inline int default_llvm() {
  const std::vector<int> versions = plugin_versions();
  return versions.empty() ? llvm_versions.front() : versions.front();
}

/// The plugin for that major version of LLVM. Throws Failure if it was not built.
inline std::filesystem::path plugin_path(int llvm = default_llvm()) {
  auto path = plugin_file(llvm);
  if (!exists(path))
    fail(
        "{}: the plugin is not here; install one of cyclecast's packages, or install llvm-{}-dev "
        "and build with -DCYCLECAST_PLUGIN=ON",
        path.string(), llvm);
  return path;
}

/// Any supported compiler can load this, which then loads the plugin for that compiler.
inline std::filesystem::path plugin_loader_path() {
  return plugin_path().replace_filename("cyclecast-plugin.so");
}

}  // namespace cyclecast::tools
