#include "support/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <regex>

#include "support/error.h"
#include "support/files.h"
#include "support/postponed_signals.h"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;

/// Returns 0 or an error number. Only trying is reliable: permissions say nothing about /proc, for
/// example.
int error_of_making_file_in(fs::path folder) {
  std::error_code missing;
  while (!folder.empty() && fs::symlink_status(folder, missing).type() == fs::file_type::not_found)
    folder = folder.parent_path();
  std::string trial = folder / ".cyclecast-XXXXXX";
  const PostponedSignals until_removed;
  const int file = mkstemp(trial.data());
  if (file < 0) return errno;
  close(file);
  unlink(trial.c_str());
  return 0;
}

int error_of_writing(const std::string& path) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return errno;
  if (S_ISDIR(old.st_mode) || path.ends_with('/')) return EISDIR;
  // A rename would replace even a file that its owner has protected.
  if (exists && access(path.c_str(), W_OK) != 0) return errno;
  if (is_written_in_place(path)) return 0;
  return error_of_making_file_in(fs::path(behind_links(path)).parent_path());
}

}  // namespace

FileKind kind_starting_with(std::string name, const std::string& pattern) {
  return {std::move(name), [pattern](const std::string& path) {
            constexpr std::size_t longest_signature = 512;
            std::string start;
            FileReader(path).read_some(start);
            // An editor may have added a byte-order mark.
            return std::regex_search(start.substr(0, longest_signature),
                                     std::regex("^(\xef\xbb\xbf)?" + pattern));
          }};
}

FileKind kind_with_format(std::string name, const std::string& format) {
  // A table of blocks has its JSON in a comment.
  return kind_starting_with(std::move(name), R"((# )?\{\s*"format":\s*")" + format + '"');
}

void check_output(const std::string& path, const FileKind& kind) {
  if (const int error = error_of_writing(path))
    fail("{}: cannot write: {}", path, std::strerror(error));
  if (fs::exists(path) && !is_written_in_place(path) && !fs::is_empty(path) && !kind.matches(path))
    fail("{}: this would replace a file that is not {}; choose another name, or delete it first",
         path, kind.name);
}

void check_output_folder(const fs::path& folder) {
  if (const int error = error_of_making_file_in(folder))
    fail("{}: cannot write in this folder: {}", folder.string(), std::strerror(error));
}

void check_own_folder(const fs::path& folder, std::string_view own_file) {
  if (fs::exists(folder) && !fs::is_empty(folder) && !fs::exists(folder / own_file))
    fail("{}: this would replace a folder that cyclecast did not make; move it, or work elsewhere",
         folder.string());
}

}  // namespace cyclecast
