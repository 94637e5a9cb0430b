// What the reader of each object format fills in: sections of code, their symbols, and the names of
// what they call. It then becomes a program.
#pragma once

#include <map>

#include "program/input/file.h"
#include "program/input/objects/source_lines.h"
#include "support/error.h"

namespace cyclecast::input {

class CodeSections {
 public:
  /// `owner` keeps `object` and `lines` alive. Messages call the file by `name`.
  CodeSections(const llvm::object::ObjectFile& object, const std::string& name, SourceLines& lines,
               std::shared_ptr<const void> owner);

  /// `index` is LLVM's number for the section, and `code` points into the file.
  void add(std::uint64_t index, std::uint64_t address, StringRef code);
  bool has(std::uint64_t index) const { return sections_.contains(index); }
  bool holds(std::uint64_t address) const;

  /// Without an `index`, the address alone tells the section. A symbol outside the code is ignored.
  void add_symbol(std::optional<std::uint64_t> index, std::uint64_t address, StringRef name,
                  SymbolKind kind, std::size_t size = 0);
  /// This must follow the last add_symbol.
  void sort_symbols();
  /// Returns the name of the function at that offset of that section, or "".
  StringRef name_at(std::uint64_t index, std::size_t offset) const;

  // The names that these take must point into the file or into a symbol.
  /// Records a relocation: the linker will put this symbol's address at that offset.
  void name_hole(std::uint64_t index, std::size_t offset, StringRef name);
  /// In a linked file, a call of that address, or through it, goes to this symbol.
  void name_slot(std::uint64_t address, StringRef name);
  /// Names each stub, which starts every `step` bytes, after the slot that it jumps through.
  void name_stubs(std::uint64_t address, StringRef code, std::size_t step);

  Program program() &&;

 private:
  struct Shared;
  class ObjectOrigin;
  static ObjectOrigin& origin_of(const Section& section);

  std::shared_ptr<Shared> shared_;
  std::map<std::uint64_t, Section> sections_;
  std::map<std::uint64_t, Section*, std::greater<>> by_address_;
};

/// Returns the value, or throws a Failure that says that the `kind` of file is damaged.
template <class T>
T checked(llvm::Expected<T> value, const std::string& file, std::string_view kind) {
  if (!value) fail("{}: damaged or cut-off {}: {}", file, kind, toString(value.takeError()));
  return std::move(*value);
}

/// This keeps one of LLVM's object files alive, together with its lines.
template <class Object>
struct OpenObject {
  OpenObject(std::unique_ptr<Object> opened, const std::string& name)
      : object(std::move(opened)), lines(*object, name) {}

  std::unique_ptr<Object> object;
  SourceLines lines;
};

}  // namespace cyclecast::input
