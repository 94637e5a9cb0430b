// Counts the branches of a user's project, by running its own build and workload.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cyclecast::branches {

struct Project {
  std::string build;              ///< A shell command that compiles everything anew.
  std::vector<std::string> runs;  ///< Shell commands that do typical work.
  int llvm = 0;                   ///< The major version of the clang that builds it.
  std::filesystem::path plugin;   ///< For that version.
};

/// Leaves the counts of the runs alone in `folder`, which must not exist yet. The commands print to
/// this process's streams. Throws Failure.
void collect_counts(const Project& project, const std::filesystem::path& folder);

/// Copies the collected counts to `folder`, in place of those that an earlier call put there. Every
/// other file in it stays. Throws Failure.
void keep_counts(const std::filesystem::path& collected, const std::filesystem::path& folder);

}  // namespace cyclecast::branches
