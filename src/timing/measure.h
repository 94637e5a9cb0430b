// Times blocks on this CPU with nothing but the time-stamp counter. See docs/measuring.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/hex.h"

namespace cyclecast::timing {

/// Rises with every change to the harness that would change its figures.
inline constexpr int protocol_version = 1;

struct Options {
  /// Fresh processes that time each block. While they disagree, up to twice as many more join in.
  int processes = 5;
  /// Timings in each process.
  int rounds = 5;
  /// If given, block number i starts with random values drawn from this seed plus i, in place of
  /// the standard ones, and denormals are not flushed.
  std::optional<std::uint64_t> random_values;
  /// How long to wait in all for a noisy machine to calm down, on top of a few milliseconds for
  /// each block. Past that, readings are taken as they come and are marked as not clean. With none,
  /// nothing is waited for or retried.
  std::chrono::milliseconds patience{4000};
  /// Blocks are timed in order. Those that have no reading by this time get an error.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// Is told how many more blocks' worth of work has been done, as Progress::advance expects.
  std::function<void(std::size_t)> progress;
};

struct Measurement {
  double cycles = 0;   ///< Core cycles per iteration: the median over the processes.
  double spread = 0;   ///< The readings' mean distance from `cycles`, as a fraction of it.
  bool loop = false;   ///< The block ends in a jump to its own start.
  bool clean = false;  ///< The core was not shared with another thread meanwhile.
  std::vector<std::string> notes;  ///< What the harness changed, a sentence each.
  std::string error;               ///< Why there is no figure. Empty if there is one.
};

/// One result for each block. The blocks run in sandboxed child processes, so any bytes are safe
/// to pass. Throws Failure only if nothing can be timed on this host. For one thread at a time.
std::vector<Measurement> measure(std::span<const Bytes> blocks, const Options& options = {});

}  // namespace cyclecast::timing
