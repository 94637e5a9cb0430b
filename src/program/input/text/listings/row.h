// One line of a listing, split into its columns.
#pragma once

#include <cstdint>
#include <optional>

#include "program/input/text/text.h"

namespace cyclecast::input {

/// A row needs its line and either its bytes or its instruction. The rest is optional.
struct Row {
  unsigned line = 0;
  std::optional<std::uint64_t> address;
  Bytes bytes;            ///< If they are given, they are the code, and the text only checks them.
  StringRef instruction;  ///< In AT&T or Intel syntax, without its comment.
  StringRef comment;

  // The rest is what parse_row finds besides.
  StringRef function;     ///< From an annotation such as <mix+16>.
  StringRef doubtful;     ///< Text in the instruction column that does not look like one.
  StringRef rest;         ///< The line after any profiler's columns.
  bool profiled = false;  ///< The line has a profiler's columns.

  bool is_code() const { return (address && !bytes.empty()) || !instruction.empty(); }
};

/// Splits a line of objdump, a debugger, a profiler or anything like them.
Row parse_row(const Line& line);

/// Returns where the type of a relocation starts in the text, or npos.
std::size_t find_relocation(StringRef text);

/// Returns the address in the operand of a direct jump or call.
std::optional<std::uint64_t> target_address(StringRef target);

}  // namespace cyclecast::input
