// A place for the files that another program writes.
#pragma once

#include <filesystem>
#include <optional>

#include "support/process/watchdog.h"

namespace cyclecast {

/// A new, empty folder that is removed with its contents at the end of its scope or of the process.
class TemporaryFolder {
 public:
  /// Its path is `prefix` and a few random letters. Throws Failure.
  explicit TemporaryFolder(
      const std::filesystem::path& prefix = std::filesystem::temp_directory_path() / "cyclecast-");
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<Watched> watched_;
};

}  // namespace cyclecast
