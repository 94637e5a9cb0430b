// A place for the files that another program writes.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "support/error.h"

namespace cyclecast {

/// It is made empty, and is removed with its contents at the end of its scope.
class TemporaryFolder {
 public:
  /// Throws Failure.
  TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "cyclecast-XXXXXX";
    if (!mkdtemp(name.data())) fail("cannot make the folder {}: {}", name, std::strerror(errno));
    path_ = std::filesystem::canonical(name);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cyclecast
