// The source lines in an object file's DWARF, whatever its format.
#pragma once

#include <llvm/DebugInfo/DWARF/DWARFDebugLine.h>
#include <llvm/Object/ObjectFile.h>

#include <map>

#include "program/input/program.h"

namespace llvm {
class DWARFCompileUnit;
}

namespace cyclecast::input {

/// Every result is empty where the debug information is missing or damaged.
class SourceLines {
 public:
  enum class Path : std::uint8_t { relative, absolute };

  /// Nothing is read until a line is asked for. Messages call the file by `name`.
  SourceLines(const llvm::object::ObjectFile& object, std::string name);
  ~SourceLines();

  /// Returns the line that the instruction itself comes from.
  SourceLine innermost(llvm::object::SectionedAddress address, Path path);
  /// Returns that line or, if it was inlined from a library, the user's line that called it.
  SourceLine users_own(llvm::object::SectionedAddress address);

 private:
  bool open_unit(std::uint64_t address);
  const std::string& file_name(std::uint64_t index, Path path);
  template <class Lookup>
  SourceLine unless_damaged(const Lookup& lookup);

  const llvm::object::ObjectFile& object_;
  std::string name_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
  bool is_damaged_ = false;
  // These belong to the last unit that was asked for.
  llvm::DWARFCompileUnit* unit_ = nullptr;
  const llvm::DWARFDebugLine::LineTable* table_ = nullptr;
  std::map<std::pair<std::uint64_t, Path>, std::string> files_;
};

}  // namespace cyclecast::input
