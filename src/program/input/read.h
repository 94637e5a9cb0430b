// The first stage of predict and measure: code in any format goes in, and a program comes out.
// docs/inputs.md describes the formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/flow/program.h"

namespace cyclecast::input {

struct Source {
  std::string path;                ///< "-" is standard input. It is ignored if there is `hex`.
  std::optional<std::string> hex;  ///< The text of --hex.
  std::string format = "auto";     ///< One of format_names().
  std::vector<std::string> assembler_flags;  ///< The user's flags, such as -I and -D.

  /// Returns what messages call it.
  std::string name() const;
};

/// Returns the values that --format takes.
std::vector<std::string> format_names();

/// Source with macros or includes goes to the real assembler.
/// Throws Failure, naming the place and the cause, and UsageFailure if `source` names no input.
flow::CodeFile read(const Source& source);

/// Reads `contents` as if they were those of the file. They must outlive the result. This opens no
/// file and runs no program, whatever the contents ask for.
flow::CodeFile read(const Source& source, std::string_view contents);

}  // namespace cyclecast::input
