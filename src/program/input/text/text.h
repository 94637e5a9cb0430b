// Turns a file's bytes into numbered lines of plain text, and takes words from them.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "program/input/file.h"
#include "support/hex.h"

namespace cyclecast::input {

bool is_utf16(StringRef contents);

/// `contents` as UTF-8 with no byte-order mark.
std::string to_utf8(StringRef contents, const std::string& name);

/// Undoes what editors, terminals and web pages do to code: odd spaces and dashes, colours.
std::string plain_characters(StringRef text);

struct Line {
  unsigned number;
  StringRef text;
};

/// Lines that point into storage of the caller's.
struct Text {
  std::string name;
  std::vector<Line> lines;

  /// As many as there are, up to `count`: enough to recognise a form by.
  std::span<const Line> first_lines(std::size_t count) const {
    return std::span(lines).first(std::min(count, lines.size()));
  }
  /// The file, the line's number, the cause and the line's text.
  std::string message(unsigned line, std::string_view cause) const;
  [[noreturn]] void fail_at(unsigned line, std::string_view cause) const;
};

/// The lines of `contents`; if it has Markdown fences, only those inside them.
Text split_lines(StringRef contents, const std::string& name);

/// `text` made fit for a message: trimmed, shortened, and with no control characters.
std::string excerpt(StringRef text);

/// Removes the first run of non-blank characters from `text`, with the blanks around it.
StringRef take_word(StringRef& text);

/// Whether `word`, in either case, is among the blank-separated words of `list`.
bool has_word(StringRef list, StringRef word);

/// Whether `text` is one or more hex digits.
bool is_hex(StringRef text);
bool is_decimal(StringRef text);

}  // namespace cyclecast::input
