// Runs a block for pass after pass, with times that remember which result they waited for.
#pragma once

#include <deque>
#include <tuple>

#include "cost/bounds/bounds.h"
#include "cost/bounds/carriers.h"
#include "cost/bounds/propagate.h"

namespace cyclecast::cost {

inline constexpr int no_result = -1;

struct Traced {
  double time = 0;
  int result = no_result;  ///< Results are numbered over all passes.
};

inline Traced operator+(Traced traced, float delay) { return {traced.time + delay, traced.result}; }

inline Traced later(Traced a, Traced b) {
  return std::tie(a.time, a.result) >= std::tie(b.time, b.result) ? a : b;
}

class Passes {
 public:
  using Times = std::array<Traced, location_count>;

  Passes(const Analysis& analysis, const Parameters& core)
      : renamed_(analysis.renamed), bypasses_(renamed_, core) {
    std::array<Carrier, max_carriers> storage;
    const std::span<const Carrier> found = find_carriers(renamed_, analysis.memory, storage);
    carriers_.assign(found.begin(), found.end());
  }

  /// Runs one more pass, and returns the time of its last result. See `propagate` for `finish`.
  template <class Finish>
  Traced run(Finish finish) {
    if (recent_.size() > max_distance) recent_.pop_back();
    Times& ready = recent_.emplace_front();
    for (const auto& [written_as, read_as, distance] : carriers_)
      if (distance < recent_.size()) ready[read_as] = recent_[distance][written_as];
    return propagate(renamed_, ready, &bypasses_, finish);
  }

  /// Returns when each location is ready, as far as the latest pass has come.
  const Times& ready() const { return recent_.front(); }
  std::span<const Carrier> carriers() const { return carriers_; }

 private:
  const Renamed& renamed_;
  Bypasses bypasses_;
  std::vector<Carrier> carriers_;
  std::deque<Times> recent_;  ///< The latest pass is first.
};

}  // namespace cyclecast::cost
