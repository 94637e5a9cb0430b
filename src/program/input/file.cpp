// LLVM maps a regular file, so that only the parts that are used are ever loaded. It would read a
// pipe to its end however long that is, so a pipe is read here, with the limit checked on the way.
#include "program/input/file.h"

#include <llvm/Support/FileSystem.h>

#include "program/input/objects/formats.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

void check_size(const std::string& name, StringRef contents, std::size_t limit) {
  if (contents.size() > limit && (contents.size() > max_binary_size || !recognise_object(contents)))
    fail("{}: too large: the limit is {} MiB, or {} GiB for an object file", name, limit >> 20,
         max_binary_size >> 30);
}

}  // namespace

std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : path; }

FileReader open_input(const std::string& path) {
  return path == "-" ? FileReader::standard_input() : FileReader(path);
}

void read_rest(FileReader& file, std::string& buffer, std::size_t limit) {
  while (file.read_some(buffer)) check_size(file.name(), buffer, limit);
}

InputFile::InputFile(const std::string& path, std::size_t limit) : name_(name_of_file(path)) {
  if (path == "-" || !llvm::sys::fs::is_regular_file(path)) {
    FileReader file = open_input(path);
    read_rest(file, streamed_, limit);
    return;
  }
  auto mapped =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!mapped) fail("{}: cannot read: {}", name_, mapped.getError().message());
  mapped_ = std::move(*mapped);
  check_size(name_, contents(), limit);
}

}  // namespace cyclecast::input
