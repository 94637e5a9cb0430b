// An assembler and a clock, in the library cyclecast::lab. They are apart from the predictor, so
// that it stays free of LLVM. Any thread may call them; calls of one function take turns.
#pragma once

#include <cyclecast/types.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

/// Takes AT&T, Intel, NASM or MASM syntax, or any listing that `cyclecast predict` reads, and
/// returns all of its code. The error is a whole message that names the line.
Result<std::vector<std::uint8_t>, std::string> assemble(std::string_view text);

struct MeasureOptions {
  /// Each is as for `measure --set`: "rcx=64" is a value, and "rdi=+48" a place in a cache line.
  std::vector<std::string> settings;
  double patience_seconds = 4;  ///< How long to wait for a noisy machine to calm down.
};

struct Measurement {
  double cycles = 0;  ///< Core cycles per iteration on this CPU.
  double spread = 0;  ///< The readings' mean distance from `cycles`, as a fraction of it.
  Mode mode = Mode::unrolled;
  bool is_clean = false;           ///< The core was calm, and the readings agree.
  std::vector<std::string> notes;  ///< Each is a sentence on something that the harness changed.
};

/// Times the block in sandboxed child processes, so any bytes are safe to pass. It needs x86-64
/// Linux. The error is a whole message.
Result<Measurement, std::string> measure(std::span<const std::uint8_t> code,
                                         const MeasureOptions& options = {});

/// Times the blocks against each other, and returns one result for each. They take turns in the
/// same processes, so a drift of the machine affects them alike. It is also quicker than a call for
/// each.
std::vector<Result<Measurement, std::string>> measure_many(
    std::span<const std::span<const std::uint8_t>> blocks, const MeasureOptions& options = {});

}  // namespace cyclecast
