// Reading and writing files. Each failure is a Failure that names the file and the cause.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cyclecast {

/// A file, pipe or device that is read from front to back.
class FileReader {
 public:
  explicit FileReader(const std::string& path);
  static FileReader standard_input();
  FileReader(const FileReader&) = delete;
  FileReader& operator=(const FileReader&) = delete;
  ~FileReader();

  /// Returns what messages call the file.
  const std::string& name() const { return name_; }
  /// Appends what has arrived, waiting for at least one byte. Returns false at the end.
  bool read_some(std::string& buffer);

 private:
  FileReader(std::string name, int descriptor);

  std::string name_;
  int descriptor_;
};

/// A device or a pipe may never end, so no more than this is taken from one. No model is larger.
inline constexpr std::size_t most_streamed_bytes = 128 << 20;

/// Returns the whole file, if it has at most `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit = SIZE_MAX);

/// Returns false, and leaves the cause in errno, unless all of it was written.
bool write_all(int descriptor, std::string_view contents);

/// Writes under a temporary name and renames, so a full disk or a kill leaves the old file whole.
/// It makes missing folders, follows symbolic links and keeps the old file's mode. A device or a
/// pipe is written to as it is.
void write_file_atomically(const std::string& path, std::string_view contents);

/// Whether that function would write into the file as it is, and replace nothing.
bool is_written_in_place(const std::string& path);

/// Unlike std::filesystem::canonical, this also follows a link to a file that is yet to be made.
std::string behind_links(const std::string& link);

}  // namespace cyclecast
