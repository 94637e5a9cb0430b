// Counts the branches of a user's project, by running its own build and workload.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cyclecast::branches {

struct Project {
  std::string build;              ///< A shell command that compiles everything from scratch.
  std::vector<std::string> runs;  ///< Shell commands that do typical work.
  std::filesystem::path profile;  ///< A PGO profile, which takes the place of the runs.
  int llvm = 0;                   ///< The major version of the clang that builds it.
  std::filesystem::path plugin;   ///< For that version.
};

/// Stores the counts of the runs or of the profile in `folder`, which must not exist yet. The
/// commands print to this process's streams. Throws Failure.
void collect_counts(const Project& project, const std::filesystem::path& folder);

/// Copies the collected counts to `folder`, in place of those that an earlier call put there. Every
/// other file in it stays. Throws Failure.
void keep_counts(const std::filesystem::path& collected, const std::filesystem::path& folder);

}  // namespace cyclecast::branches
