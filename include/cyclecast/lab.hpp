// Assembling code and timing it on this CPU. These are in a separate library, cyclecast::lab, so
// that the predictor does not need LLVM. They are thread-safe: calls to each are serialized.
#pragma once

#include <cyclecast/types.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

/// Takes AT&T, Intel, NASM or MASM syntax, or any listing that `cyclecast predict` reads, and
/// returns all of its code. An error is a printable message that names the line.
Result<std::vector<std::uint8_t>, std::string> assemble(std::string_view text);

struct MeasureOptions {
  /// As for `measure --set`: "rcx=64" sets a value, and "rdi=+48" an offset in a cache line.
  std::vector<std::string> settings;
  double patience_seconds = 4;  ///< How long to wait for a noisy machine to become quiet.
};

struct Measurement {
  double cycles = 0;  ///< Core cycles per iteration on this CPU.
  double spread = 0;  ///< Mean deviation of the samples, as a fraction of `cycles`.
  Mode mode = Mode::unrolled;
  bool is_clean = false;           ///< The core was quiet, and the samples agree.
  std::vector<std::string> notes;  ///< Sentences about what the harness changed.
};

/// Times the block in sandboxed child processes, so any bytes are safe to pass. It needs x86-64
/// Linux. An error is a printable message.
Result<Measurement, std::string> measure(std::span<const std::uint8_t> code,
                                         const MeasureOptions& options = {});

/// Times the blocks against each other, and returns one result for each. They take turns in the
/// same processes, so any drift affects them equally. It is also quicker than a call for
/// each.
std::vector<Result<Measurement, std::string>> measure_many(
    std::span<const std::span<const std::uint8_t>> blocks, const MeasureOptions& options = {});

}  // namespace cyclecast
