// Times blocks on this CPU with nothing but the time-stamp counter. See docs/measuring.md.
#pragma once

#include <cyclecast/types.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/hex.h"
#include "timing/settings.h"

namespace cyclecast::timing {

/// Increase this with every change to the harness that would change its results.
inline constexpr int protocol_version = 3;

/// Processes whose readings have a larger spread than this disagree, and the figure is not clean.
inline constexpr double largest_clean_spread = 0.03;

struct Options {
  /// This many fresh processes time each block. While they differ, up to three times as many do.
  int processes = 5;
  /// Each process times the block this often.
  int rounds = 5;
  /// If given, block number i starts with random values drawn from this seed plus i, in place of
  /// the standard ones, and denormals are not flushed.
  std::optional<std::uint64_t> random_values;
  /// These replace the standard or random values of some registers, in every block.
  std::vector<Setting> settings;
  /// The total time to wait for a noisy machine to become quiet, on top of a few milliseconds per
  /// block. After that, readings are accepted but marked as not clean. With 0, nothing is waited
  /// for or retried.
  std::chrono::milliseconds patience{4000};
  /// Blocks are timed in order. Those that have no reading by this time get an error.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// Called with the number of blocks' worth of work done since the last call, as Progress::advance
  /// expects.
  std::function<void(std::size_t)> progress;
};

struct Measurement {
  double cycles = 0;  ///< Core cycles per iteration: the median over the processes.
  double spread = 0;  ///< The readings' mean distance from `cycles`, as a fraction of it.
  double least = 0;   ///< The readings range from `least` to `most`.
  double most = 0;
  Mode mode = Mode::unrolled;      ///< How the block was repeated.
  bool calm = false;               ///< No other thread shared the core meanwhile.
  bool clean = false;              ///< The core was quiet, and the processes agree.
  std::vector<std::string> notes;  ///< Sentences about what the harness changed.
  std::string error;               ///< Why there is no result, or empty.
};

/// Returns one result for each block. The blocks run in sandboxed child processes, so any bytes are
/// safe to pass. Throws Failure only if nothing can be timed on this host. Only one thread may call
/// it at a time.
std::vector<Measurement> measure(std::span<const Bytes> blocks, const Options& options = {});

/// Says whether Linux keeps this process's loads from passing earlier stores, as a defence against
/// Spectre. A hypervisor can do the same without telling.
bool store_bypass_is_disabled();

inline constexpr const char* store_bypass_warning =
    "speculative store bypass is disabled for this process, so chains through memory may take "
    "several times as long as elsewhere; see Speculation_Store_Bypass in /proc/self/status";

}  // namespace cyclecast::timing
