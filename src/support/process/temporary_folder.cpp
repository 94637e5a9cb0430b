#include "support/process/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/error.h"
#include "support/postponed_signals.h"

namespace cyclecast {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& prefix) {
  Watched::prepare();
  const PostponedSignals until_watched;
  std::string name = prefix.string() + "XXXXXX";
  if (!mkdtemp(name.data())) fail("cannot make the folder {}: {}", name, std::strerror(errno));
  path_ = std::filesystem::canonical(name);
  watched_.emplace(path_);
}

TemporaryFolder::~TemporaryFolder() {
  const PostponedSignals until_removed;
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cyclecast
