// The bytes, functions and source lines at the addresses of an executable or shared library.
#pragma once

#include <map>

#include "program/input/objects/described_file.h"

namespace cyclecast::recording {

class ObjectCode {
 public:
  /// For code that is in no file. Only `add_callee` tells it of functions.
  ObjectCode() = default;
  /// Throws Failure.
  explicit ObjectCode(const std::string& path);

  /// The code from the address to the end of its section. It is empty if there is none.
  ByteView code_at(std::uint64_t address) const;
  /// Returns the address of the code at this offset in the file, if the file has those bytes there.
  std::optional<std::uint64_t> address_of(std::uint64_t offset, ByteView bytes) const;
  input::SourceLine line_at(std::uint64_t address) {
    if (!file_) return {};
    return file_->source_line(llvm::object::SectionedAddress::UndefSection, address);
  }
  /// Whether the number could be an address in a program that is linked to run at a fixed place.
  bool is_fixed_address(std::uint64_t number) const {
    return number >= fixed_begin_ && number < fixed_end_;
  }

  /// Notes an address that was called. It starts a function unless the file says that it lies
  /// inside one.
  void add_callee(std::uint64_t address);

  /// The start and the name of the function around an address that has code. The name may be "".
  std::pair<std::uint64_t, std::string_view> function_at(std::uint64_t address) const;

  /// The start and the code of every function, whether or not it has run.
  std::vector<std::pair<std::uint64_t, ByteView>> functions() const;

  /// Whether the address is in a table of stubs, through which other objects are called.
  bool is_stub(std::uint64_t address) const;

 private:
  struct CodeSection {
    ByteView bytes;
    std::uint64_t offset;
    bool holds_stubs;
  };
  struct Extent {
    std::string name;
    std::uint64_t size = 0;
  };

  void add_symbols();

  std::optional<input::InputFile> contents_;
  std::optional<input::DescribedFile> file_;
  std::uint64_t fixed_begin_ = UINT64_MAX, fixed_end_ = 0;
  // Both are sorted backwards, so that lower_bound finds the one around an address.
  std::map<std::uint64_t, CodeSection, std::greater<>> sections_;
  std::map<std::uint64_t, Extent, std::greater<>> functions_{{0, {"", 0}}};
};

}  // namespace cyclecast::recording
