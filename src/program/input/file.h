// The files that users name, where "-" is standard input, and the limits on their size.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>

#include "support/files.h"

namespace cyclecast::input {

using llvm::StringRef;

constexpr std::size_t max_text_size = std::size_t{64} << 20;
constexpr std::size_t max_binary_size = std::size_t{4} << 30;

/// Returns what messages call the file.
std::string name_of_file(const std::string& path);

FileReader open_input(const std::string& path);

/// Appends all that is left of the file. Throws Failure as soon as `buffer` is past its limit.
void read_rest(FileReader& file, std::string& buffer, std::size_t limit = max_text_size);

/// This is a whole file in memory. Only an object file may exceed the limit.
class InputFile {
 public:
  /// Throws Failure.
  explicit InputFile(const std::string& path, std::size_t limit = max_text_size);

  const std::string& name() const { return name_; }
  StringRef contents() const { return mapped_ ? mapped_->getBuffer() : StringRef(streamed_); }

 private:
  std::string name_;
  std::unique_ptr<llvm::MemoryBuffer> mapped_;
  std::string streamed_;
};

}  // namespace cyclecast::input
