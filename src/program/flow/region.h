// A region is one straight run of instructions to cost, with what a report says about it.
#pragma once

#include <cyclecast/types.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "program/flow/program.h"
#include "support/hex.h"
#include "x86/instruction.h"

namespace cyclecast::flow {

/// The mean iteration of a recorded loop.
struct LoopInRun {
  float cycles;
  Bottleneck bottleneck;          ///< The core's.
  std::string_view outside_core;  ///< Such as "memory", if that takes more cycles than the core.
};

/// A loop is the path that was assumed through it, closed by a jump to its first byte. After
/// any other jump in it, the path goes on at the next instruction.
struct Region {
  std::string name;  ///< Reports call it by this: a marker's name, or the function and the label.
  Bytes bytes;
  /// These are the bytes, decoded. The branches that the path takes have the trait x86::taken.
  std::vector<x86::Instruction> instructions;
  std::optional<std::uint64_t> address;  ///< It is set if the code is known to lie there.
  std::string function;  ///< It is demangled. This and the next three are empty or 0 if unknown.
  std::string label;
  std::string source_file;
  unsigned source_line = 0;
  std::vector<SourceLine> lines;   ///< Each instruction's, if they were asked for.
  std::vector<std::string> notes;  ///< Each is a sentence on what was assumed or left out.
  /// With a profile, this is the part of the run, from 0 to 1, that was spent in the loop but not
  /// in the loops inside it.
  std::optional<double> share;
  /// For a recorded loop, this is each model's estimate of its mean iteration in the run.
  std::vector<std::optional<LoopInRun>> in_run;
  std::string input;  ///< This names its file, if several are read together.
  /// These are the latencies that comments give to instructions, by their offsets in `bytes`.
  std::map<std::size_t, std::uint16_t> assumed_latencies;
};

}  // namespace cyclecast::flow
