// The instructions of a disassembly, with what the lines between them say.
#pragma once

#include <vector>

#include "input/disassembly/disassembly.h"

namespace cyclecast::input {

struct Entry {
  Row row;
  std::vector<Symbol> symbols;  ///< That start here. Their offsets mean nothing.
  SourceLine source;            ///< If it changes here.
  StringRef relocated_to;
  std::vector<Line> markers_before;
  std::vector<Line> markers_after;
  std::uint8_t length = 0;  ///< 0 if the addresses do not show it.
};

/// Instructions that are adjacent in memory. Not empty.
using Stretch = std::vector<Entry>;

/// Throws Failure if the disassembly is for another architecture.
std::vector<Stretch> outline(const Text& text);

}  // namespace cyclecast::input
