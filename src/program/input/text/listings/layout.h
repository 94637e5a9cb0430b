// One reader for the listings that are rows of an address, bytes and text among other lines. A
// format is a table of regular expressions: see layouts.cpp.
#pragma once

#include <functional>
#include <vector>

#include "program/input/text/formats.h"
#include "program/input/text/listings/listing.h"

namespace cyclecast::input {

enum class Meaning : std::uint8_t {
  row,      ///< One instruction.
  dump,     ///< Bytes, which may start and end anywhere in an instruction.
  place,    ///< An instruction starts at this address of a dump.
  remark,   ///< A comment on a dump at this or the last address, or else on the row above.
  garbled,  ///< A malformed line of one of the kinds above.
  heading,  ///< The name of the function that follows.
  start,    ///< A function's code starts here, whether or not it had a heading.
  resume,   ///< What follows is code, and may lie anywhere.
  stop,     ///< What follows is not code.
  note,     ///< Not code, whatever it looks like.
  foreign,  ///< The listing is for another architecture.
};

/// A pattern is RE2's, is matched against a line without its outer blanks, and may name groups:
///
/// - A row has an `address` and `bytes` in hex, and `text`. A `hole` is a decimal address.
/// - A function has a `name` and a class, its `owner`. A place in it has a `label`.
/// - The source is a `file` and a `line`, from here on. A call has a `callee`.
/// - The code so far is `offset` bytes in hex or `total` in decimal, and `size` since its label.
struct LineRule {
  Meaning meaning;
  std::string pattern;
};

struct Layout {
  const char* clue;  ///< A line that matches this pattern identifies the format.
  /// The first that matches a line counts. Any other line must not look like code.
  std::vector<LineRule> rules;
  /// Adds a row in the spelling of an assembler. Without it, only a row's bytes are used.
  std::function<void(Listing&, Row)> add_row;
  /// If any line holds this, then only what follows such a line, up to a stop, is code.
  const char* final_listing = nullptr;
  unsigned remark_reach = 1;  ///< A remark is about an instruction in this many bytes of a dump.
  bool starts_in_code = true;
  /// Text that is mostly such rows is recognised without `clue`.
  bool has_distinct_rows = false;
  bool has_shortest_encodings = false;
};

bool has_layout(const Text& text, const Layout& layout);

/// The result refers to `text`. Throws Failure.
Program read_layout(const Text& text, const Layout& layout);

template <Layout (*layout)()>
constexpr TextFormat format_of(std::string_view name) {
  return {name, [](const Text& text) { return has_layout(text, layout()); },
          [](const Text& text) { return read_layout(text, layout()); }, true};
}

}  // namespace cyclecast::input
