// Bytes written as hex: plain, spaced, lists, arrays, escaped strings and dumps.
#pragma once

#include <optional>
#include <string>

#include "program/input/text/text.h"

namespace cyclecast::input {

struct HexError {
  std::size_t position;  ///< In the text.
  std::string cause;
};

/// Reads any spelling but a dump into `bytes`.
std::optional<HexError> parse_hex(StringRef text, Bytes& bytes);

/// Whether the text is meant as hex, though it may have mistakes.
bool looks_like_hex(const Text& text);

/// Reads any spelling. Throws Failure.
Bytes read_hex(const Text& text);

/// Whether the lines start with offsets, as those of xxd, hexdump, od and gdb's `x` do.
bool looks_like_dump(const Text& text);

/// Throws Failure, also if the offsets show that a line is missing.
Bytes read_dump(const Text& text);

}  // namespace cyclecast::input
