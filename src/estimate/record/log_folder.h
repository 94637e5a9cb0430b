// The folder in which each process of a run keeps its log.
#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <vector>

namespace cyclecast::recording {

/// What the logs' headers and locks say about the processes.
struct Processes {
  std::vector<std::filesystem::path> logs;  ///< Sorted.
  std::set<int> exit_statuses;              ///< Of those that no signal has ended.
  int running = 0;
  /// Programs that were started by exec, but have no log.
  int unlogged = 0;
  bool is_cut_short = false;
  bool is_concurrent = false;  ///< There was more than one thread or process.
};

/// Waits for processes that have outlived the first one, as long as they make progress, but for at
/// most `limit`. Throws Failure.
Processes await_processes(const std::filesystem::path& folder, std::chrono::milliseconds limit);

}  // namespace cyclecast::recording
