// An open ELF file, and the look-ups that its sections share.
#pragma once

#include <llvm/Object/ELFObjectFile.h>

#include <memory>
#include <string>

#include "program/input/objects/source_lines.h"
#include "program/input/text/text.h"
#include "support/error.h"

namespace cyclecast::input {

class ElfFile {
 public:
  using Object = llvm::object::ELF64LEObjectFile;
  using SectionHeader = llvm::object::ELF64LE::Shdr;

  /// Throws Failure.
  ElfFile(StringRef contents, std::string name);

  const std::string& name() const { return name_; }
  const Object& object() const { return *object_; }
  const llvm::object::ELF64LEFile& elf() const { return object_->getELFFile(); }

  /// Returns the value, or throws a Failure that says that the file is damaged.
  template <class T>
  T checked(llvm::Expected<T> value) const {
    if (!value) fail("{}: damaged or cut-off ELF file: {}", name_, toString(value.takeError()));
    return std::move(*value);
  }

  /// Returns the address and size of each function in the unwind tables, which stripping leaves.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> unwound_functions() const;

  /// Returns the hex digits by which the linker has marked this build, or "".
  std::string build_id() const;

  using Path = SourceLines::Path;
  SourceLines& lines() { return *lines_; }
  /// The result is empty where the debug information is missing or damaged.
  SourceLine source_line(std::uint64_t section, std::uint64_t address, Path path = Path::relative) {
    return lines_->innermost({address, section}, path);
  }

 private:
  std::string name_;
  std::unique_ptr<Object> object_;
  std::optional<SourceLines> lines_;
};

}  // namespace cyclecast::input
