// A region is one straight run of instructions to cost, with what a report says about it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/hex.h"

namespace cyclecast::flow {

/// A loop is the path that was assumed through it, closed by a jump to its first byte. Other
/// conditional jumps in it are not taken; an unconditional one goes on at the next instruction.
struct Region {
  std::string name;  ///< Reports call it by this: a marker's name, or the function and the label.
  Bytes bytes;
  std::string function;  ///< It is demangled. This and the next three are empty or 0 if unknown.
  std::string label;
  std::string source_file;
  unsigned source_line = 0;
  std::vector<std::string> notes;  ///< Each is a sentence on what was assumed or left out.
  /// With a profile, this is the part of the run, from 0 to 1, that was spent in the loop but not
  /// in the loops inside it.
  std::optional<double> share;
  std::string input;  ///< This names its file, if several are read together.
  /// These are the latencies that comments give to instructions, by their offsets in `bytes`.
  std::map<std::size_t, std::uint16_t> assumed_latencies;
};

}  // namespace cyclecast::flow
