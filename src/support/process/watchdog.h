// Cleans up after this process, however it ends: by a signal, by a crash, or even by SIGKILL.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace cyclecast {

/// If the process ends while one of these lives, the child is stopped or the folder is removed.
/// Make the child or the folder under the same PostponedSignals, so that no signal comes between.
class Watched {
 public:
  /// Starts the watchdog, unless it runs. Call this before making anything. Throws Failure.
  static void prepare();

  /// A child and its descendants. A negative number is a process group, as for kill(2).
  explicit Watched(pid_t child);
  explicit Watched(const std::filesystem::path& absolute_folder);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched();

 private:
  std::string name_;
};

}  // namespace cyclecast
