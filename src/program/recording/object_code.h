// The bytes, functions and source lines at the addresses of an executable or shared library.
#pragma once

#include <map>

#include "program/input/objects/described_file.h"

namespace cyclecast::recording {

class ObjectCode {
 public:
  /// Throws Failure.
  explicit ObjectCode(const std::string& path);

  /// The code from the address to the end of its section. It is empty if there is none.
  ByteView code_at(std::uint64_t address) const;
  auto line_at(std::uint64_t address) {
    return file_.source_line(llvm::object::SectionedAddress::UndefSection, address);
  }

  /// Notes an address that was called. It starts a function unless the file says that it lies
  /// inside one, and `name` serves if the file has none.
  void add_callee(std::uint64_t address, const std::string& name);

  /// The start and the name of the function around an address that has code. The name may be "".
  std::pair<std::uint64_t, std::string_view> function_at(std::uint64_t address) const;

  /// Whether the address is in a table of stubs, through which other objects are called.
  bool is_stub(std::uint64_t address) const;

 private:
  struct CodeSection {
    ByteView bytes;
    bool holds_stubs;
  };
  struct Extent {
    std::string name;
    std::uint64_t size = 0;
  };

  void add_symbols();

  input::InputFile contents_;
  input::DescribedFile file_;
  // Both are sorted backwards, so that lower_bound finds the one around an address.
  std::map<std::uint64_t, CodeSection, std::greater<>> sections_;
  std::map<std::uint64_t, Extent, std::greater<>> functions_;
};

}  // namespace cyclecast::recording
