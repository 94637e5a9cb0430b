// Time in the simulator, and the two kinds of in-order resource that its stages are made of.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace cyclecast::cost {

using Cycle = std::int64_t;

/// A fraction of a cycle, a slot or a micro-op. Some latencies are means, such as 4.5 cycles for
/// store forwarding, and a chain of them must add up without rounding.
using Ticks = std::int64_t;

inline constexpr int tick_bits = 10;
inline constexpr Ticks one = Ticks{1} << tick_bits;

/// As a latency, it says that there is no such dependence.
inline constexpr Ticks unrelated = -(Ticks{1} << 60);

/// `cost::never` becomes `unrelated`.
constexpr Ticks to_ticks(float amount) noexcept {
  constexpr float least_real_amount = -1e9F;
  if (amount < least_real_amount) return unrelated;
  return static_cast<Ticks>(amount * one + (amount < 0 ? -0.5F : 0.5F));
}

constexpr Cycle cycle_of(Ticks time) noexcept { return time >> tick_bits; }
constexpr Ticks start_of(Cycle cycle) noexcept { return cycle * one; }

/// A pipeline stage that passes a fixed amount per cycle, in order.
class Stage {
 public:
  explicit Stage(float width) noexcept : width_(to_ticks(width)) {}

  void wait_until(Cycle cycle) noexcept {
    used_ = cycle > cycle_ ? 0 : used_;
    cycle_ = std::max(cycle_, cycle);
  }

  /// Returns the cycle in which the last of `amount` passes.
  Cycle pass(Ticks amount) noexcept {
    for (used_ += amount; used_ > width_; used_ -= width_) ++cycle_;
    return cycle_;
  }

  /// Lets the rest of the present cycle go to waste, or a share of it.
  void end_group(Ticks share = one) noexcept {
    if (used_ > 0) used_ += (width_ - used_) * share >> tick_bits;
  }

  /// The cycle in which the next thing would begin to pass.
  Cycle next_cycle() const noexcept { return cycle_ + (used_ == width_); }
  bool has_one_left() const noexcept { return used_ + one == width_; }
  /// How much has passed in that cycle.
  Ticks used() const noexcept { return used_ == width_ ? 0 : used_; }

 private:
  Ticks width_;
  Cycle cycle_ = 0;
  Ticks used_ = 0;
};

/// A queue whose entries are freed in the order in which they were taken.
class Queue {
 public:
  static constexpr unsigned max_size = 1024;

  /// A size of 0 is not a limit.
  explicit Queue(float size) noexcept : size_(static_cast<unsigned>(size)), is_limit_(size > 0) {}

  /// The first cycle in which that many more entries fit. If they never do, it is the one in which
  /// the queue is empty.
  Cycle room_for(unsigned entries) const noexcept {
    const unsigned end = count_ + std::min(entries, size_);
    return end > size_ ? freed_[(end - size_ - 1) % max_size] : 0;
  }

  void take(unsigned entries, Cycle until) noexcept {
    if (!is_limit_) return;
    for (; entries > 0; --entries) freed_[count_++ % max_size] = until;
  }

 private:
  unsigned size_;
  bool is_limit_;
  unsigned count_ = 0;
  std::array<Cycle, max_size> freed_;
};

}  // namespace cyclecast::cost
