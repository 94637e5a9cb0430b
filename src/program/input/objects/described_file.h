// An ELF file together with its symbols and source lines. They may have been moved to a separate
// file, which is found by the build id or by the name in the .gnu_debuglink section.
#pragma once

#include <map>
#include <optional>

#include "program/input/file.h"
#include "program/input/objects/elf_file.h"

namespace cyclecast::input {

struct FunctionSymbol {
  std::string_view name;  ///< It comes without the version.
  std::string version;
  std::uint64_t section;  ///< Its index.
  std::uint64_t address;
  std::uint64_t size;
  std::uint8_t binding;  ///< One of ELF's STB_ values.
  /// Whether it is an old version in a shared library, which no new program is linked with.
  bool is_superseded = false;
  bool is_dynamic = false;
};

class DescribedFile {
 public:
  /// `contents` must outlive it. Throws Failure.
  DescribedFile(StringRef contents, const std::string& path);

  const ElfFile& code() const { return code_; }
  /// Returns the file that has the symbols and the lines, which is the code's own if there is no
  /// other.
  ElfFile& description() { return debug_ ? *debug_ : code_; }
  /// The contents of the code's sections that have this name.
  std::vector<StringRef> sections_called(StringRef name) const;
  bool has_debug_section(StringRef name) const;

  /// The functions that it defines. Those of the dynamic symbol table come first.
  std::vector<FunctionSymbol> function_symbols() const;
  /// The versions that it asks of the symbols that it imports, by their names.
  std::map<std::string, std::string> wanted_versions() const;

  /// The file's path is absolute. The result is empty where there is no debug information.
  auto source_line(std::uint64_t section, std::uint64_t address) {
    // A separate file may number its sections in another way.
    if (debug_) section = llvm::object::SectionedAddress::UndefSection;
    return (debug_ ? *debug_ : code_).source_line(section, address, ElfFile::Path::absolute);
  }

 private:
  bool open_by_build_id();
  void open_debug_file(StringRef link);

  ElfFile code_;
  std::optional<InputFile> debug_contents_;
  std::optional<ElfFile> debug_;
};

}  // namespace cyclecast::input
