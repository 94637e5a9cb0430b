// All that the probes know of a core: blocks go in, and their cycles come out.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "timing/measure.h"

namespace cyclecast::training {

using Deadline = std::chrono::steady_clock::time_point;

/// The cycles of each block.
using Timings = std::map<Bytes, float>;

/// timing::measure, or a test's simulated CPU.
using Measure =
    std::function<std::vector<timing::Measurement>(std::span<const Bytes>, const timing::Options&)>;

/// Times blocks, and remembers the timings that were taken on a quiet core.
class Clock {
 public:
  enum Care {
    quick,    ///< One process times each block.
    careful,  ///< Several do, and must agree.
    typical,  ///< Several do, and their median is used even if they disagree.
  };

  /// The timings are saved to `checkpoint` now and then, if that is not empty, and what an earlier
  /// run left there is not timed again.
  explicit Clock(Measure measure, std::string checkpoint = "");
  /// A clock that times nothing, and knows only these.
  explicit Clock(Timings kept) : timings_(std::move(kept)) {}

  /// Times the blocks that have no timing yet, in order, until the deadline. A block that hits
  /// noise is retried at the end.
  void time(std::span<const Bytes> blocks, Care care);
  /// Replaces the blocks' timings by careful ones, as far as the deadline allows.
  void confirm(std::span<const Bytes> blocks);

  std::optional<float> cycles(const Bytes& block) const;
  const Timings& timings() const { return timings_; }
  /// How many readings were dropped because another thread shared the core.
  std::size_t noisy() const { return noisy_; }

  Deadline deadline = Deadline::max();

 private:
  void take_turns(std::vector<Bytes> queue, Care care);
  void save();

  Measure measure_;
  std::string checkpoint_;
  Deadline next_save_;
  Timings timings_;
  std::size_t noisy_ = 0;
};

/// Returns a `hex,cycles` file that says how and on which CPU it was timed.
std::string timings_text(const Timings& timings, std::string_view cpu);

struct KeptTimings {
  std::string cpu;
  Timings timings;
};

/// Reads such a file. Throws Failure if it is another kind of file, or of too old a protocol.
KeptTimings read_timings(const std::string& path);

}  // namespace cyclecast::training
