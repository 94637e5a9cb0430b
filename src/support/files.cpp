#include "support/files.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/error.h"

namespace cyclecast {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

bool write_all(const File& file, std::string_view contents) {
  return file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string read_file(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  std::string contents;
  std::array<char, 1 << 16> buffer;
  while (file && !std::feof(file.get()) && !std::ferror(file.get()))
    contents.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
  if (!file || std::ferror(file.get())) fail("{}: cannot read: {}", path, std::strerror(errno));
  return contents;
}

void write_file_atomically(const std::string& path, std::string_view contents) {
  namespace fs = std::filesystem;
  std::error_code ignored;  // Whatever goes wrong here, opening the file reports it.
  if (fs::is_other(path, ignored)) {
    // A device or a pipe, such as /dev/stdout, must be written to, not replaced.
    if (write_all(File(std::fopen(path.c_str(), "wb")), contents)) return;
    fail("{}: cannot write: {}", path, std::strerror(errno));
  }
  fs::create_directories(fs::path(path).parent_path(), ignored);
  const std::string temporary = fmt::format("{}.{}.tmp", path, getpid());
  const File file(std::fopen(temporary.c_str(), "wb"));
  if (write_all(file, contents) && fsync(fileno(file.get())) == 0 &&
      std::rename(temporary.c_str(), path.c_str()) == 0)
    return;
  const int cause = errno;
  std::remove(temporary.c_str());
  fail("{}: cannot write: {}", path, std::strerror(cause));
}

}  // namespace cyclecast
