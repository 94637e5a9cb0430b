#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>

#include "support/error.h"
#include "support/postponed_signals.h"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;

constexpr mode_t usual_mode = 0666;

/// Each of these two returns 0 or an error's number.
int write_in_place(int descriptor, std::string_view contents) {
  const int error = descriptor >= 0 && write_all(descriptor, contents) ? 0 : errno;
  close(descriptor);
  return error;
}

int replace(const fs::path& path, std::string_view contents) {
  std::error_code ignored;  // Whatever goes wrong here, opening the file reports it.
  fs::create_directories(path.parent_path(), ignored);
  const PostponedSignals until_renamed;
  // Unlike mkstemp, this gives the file the mode that the user's umask asks for.
  const std::string temporary =
      path.parent_path() / fmt::format(".cyclecast-{:x}.tmp", std::random_device()());
  const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, usual_mode);
  if (file < 0) return errno;
  if (struct stat old{}; stat(path.c_str(), &old) == 0) fchmod(file, old.st_mode & ALLPERMS);
  const bool is_done = write_all(file, contents) && fsync(file) == 0 &&
                       std::rename(temporary.c_str(), path.c_str()) == 0;
  const int error = is_done ? 0 : errno;
  close(file);
  if (!is_done) std::remove(temporary.c_str());
  return error;
}

bool is_standard_output(const std::string& path) {
  std::error_code missing;
  return fs::equivalent(path, "/proc/self/fd/1", missing);
}

}  // namespace

FileReader::FileReader(std::string name, int descriptor)
    : name_(std::move(name)), descriptor_(descriptor) {
  if (descriptor_ < 0) fail("{}: cannot read: {}", name_, std::strerror(errno));
}

FileReader::FileReader(const std::string& path)
    : FileReader(path, open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

FileReader FileReader::standard_input() { return {"standard input", dup(STDIN_FILENO)}; }

FileReader::~FileReader() { close(descriptor_); }

bool FileReader::read_some(std::string& buffer) {
  std::array<char, 1 << 16> block;
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, block.data(), block.size()));
  if (count < 0) fail("{}: cannot read: {}", name_, std::strerror(errno));
  buffer.append(block.data(), count);
  return count > 0;
}

std::string read_file(const std::string& path, std::size_t limit) {
  FileReader file(path);
  std::error_code has_no_size;
  const std::uintmax_t size = fs::file_size(path, has_no_size);
  if (has_no_size) limit = std::min(limit, most_streamed_bytes);
  std::string contents;
  while (file.read_some(contents))
    if (contents.size() > limit || (!has_no_size && size > limit))
      fail("{}: too large: the limit is {} MiB", path, limit >> 20);
  return contents;
}

bool write_all(int descriptor, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, contents.data(), contents.size()));
    if (count < 0) return false;
    contents.remove_prefix(count);
  }
  return true;
}

bool is_written_in_place(const std::string& path) {
  std::error_code missing;
  return fs::is_other(path, missing) || is_standard_output(path);
}

std::string behind_links(const std::string& link) {
  constexpr int most_links = 40;  // Linux follows no more.
  std::error_code unreadable;
  fs::path path = link;
  for (int links = 0; fs::is_symlink(path, unreadable); ++links) {
    if (links == most_links) fail("{}: cannot write: {}", link, std::strerror(ELOOP));
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

void write_file_atomically(const std::string& path, std::string_view contents) {
  std::error_code missing;
  int error = 0;
  if (fs::is_other(path, missing)) {
    error = write_in_place(open(path.c_str(), O_WRONLY | O_CLOEXEC), contents);
  } else if (is_standard_output(path)) {
    // Replacing the file that standard output goes to would lose all else that is printed.
    std::fflush(stdout);
    error = write_in_place(dup(STDOUT_FILENO), contents);
  } else {
    error = replace(behind_links(path), contents);
  }
  if (error != 0) fail("{}: cannot write: {}", path, std::strerror(error));
}

}  // namespace cyclecast
