// Reads and writes the counts and the indices in a recording's file. Reading throws Failure.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "support/json.h"

namespace cyclecast::recording {

inline std::uint64_t whole_number(const Json& value) {
  if (!value.is_number_unsigned()) fail("it has a {} where a count belongs", value.type_name());
  return value.get<std::uint64_t>();
}

inline std::uint32_t index_below(std::size_t limit, const Json& value, std::string_view what) {
  const std::uint64_t index = whole_number(value);
  if (index >= limit) fail("there is no {} {}", what, index);
  return index;
}

/// Writes arrays straight to text. A large recording has tens of millions of numbers, and a tree of
/// Json values would take as long to build as the run takes to record.
class ArrayWriter {
 public:
  explicit ArrayWriter(std::string& text) : text_(text) {}

  void open() {
    add_json("[");
    is_first_ = true;
  }
  void close() {
    text_ += ']';
    is_first_ = false;
  }
  void add_json(std::string_view json) {
    if (!std::exchange(is_first_, false)) text_ += ',';
    text_ += json;
  }
  void add(auto... numbers) { (add_number(static_cast<std::uint64_t>(numbers)), ...); }
  void add_array(auto... numbers) {
    open();
    add(numbers...);
    close();
  }

 private:
  void add_number(std::uint64_t number) {
    const fmt::format_int digits(number);
    add_json({digits.data(), digits.size()});
  }

  std::string& text_;
  bool is_first_ = true;
};

}  // namespace cyclecast::recording
