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

/// This rises with every change to the harness that would change its figures.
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
  /// How long to wait in all for a noisy machine to calm down, on top of a few milliseconds for
  /// each block. Past that, readings are taken as they come and are marked as not clean. With none,
  /// nothing is waited for or retried.
  std::chrono::milliseconds patience{4000};
  /// Blocks are timed in order. Those that have no reading by this time get an error.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// This is told how many more blocks' worth of work has been done, as Progress::advance expects.
  std::function<void(std::size_t)> progress;
};

struct Measurement {
  double cycles = 0;  ///< This is the median of the processes' core cycles per iteration.
  double spread = 0;  ///< This is the readings' mean distance from `cycles`, as a fraction of it.
  double least = 0;   ///< The readings range from `least` to `most`.
  double most = 0;
  Mode mode = Mode::unrolled;      ///< This is how the block was repeated.
  bool calm = false;               ///< No other thread shared the core meanwhile.
  bool clean = false;              ///< The core was calm, and the processes agree.
  std::vector<std::string> notes;  ///< Each is a sentence on something that the harness changed.
  std::string error;               ///< This says why there is no figure, or is empty.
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
