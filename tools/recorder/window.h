// SPDX-License-Identifier: GPL-2.0-or-later
// The reference core's clock, and the misses that are in flight in its reorder window.
//
// The core issues four instructions a cycle, and only misses take longer. It runs on past a miss
// until the window is full, or until a mispredicted jump needs the value. It then stalls, and the
// stall is charged to that miss. So eight independent misses stall it about as long as one does,
// and a chain of eight stalls it eight times as long.
#pragma once

#include "caches.h"
#include "log_file.h"

namespace cyclecast::recorder {

/// In issue slots.
using Time = std::uint64_t;
constexpr Time slots_per_cycle = 4;

constexpr Event event_at(Event first, Level level) { return Event(int(first) + int(level)); }

struct Miss {
  Site site;
  Level level;
  Time translation;  ///< The latency of the TLB.
  Time transfer;     ///< The latency of the line.
};

class Window {
 public:
  Time now() const { return now_; }
  /// Whether any value is yet to arrive.
  bool is_waiting() const { return last_arrival_ > now_; }

  void issue(std::uint32_t instructions) {
    issued_ += instructions;
    now_ += instructions;
    for (; oldest_ != next_ && at(oldest_).instruction + window_size <= issued_; ++oldest_)
      stall_for(at(oldest_), at(oldest_).arrival);
  }

  /// Starts a miss whose address is known at `ready`, and returns when its value arrives. Nothing
  /// waits for a software prefetch, which has no site.
  Time start(const Miss& miss, Time ready) {
    Time arrival = std::max(now_, ready) + miss.translation;
    if (miss.transfer > 0) {
      Time& buffer = *std::min_element(fill_buffers_.begin(), fill_buffers_.end());
      buffer = arrival = std::max(arrival, buffer) + miss.transfer;
    }
    await(miss, arrival);
    return arrival;
  }

  /// Keeps an instruction in the window until a line arrives that is already on its way.
  void await(const Miss& miss, Time arrival) {
    last_arrival_ = std::max(last_arrival_, arrival);
    if (miss.site.tally == 0) return;
    if (next_ - oldest_ == flights_.size()) ++oldest_;
    at(next_++) = {miss, issued_, arrival};
  }

  /// A mispredicted jump could be checked at `resolved`.
  void mispredict(Time resolved) {
    for (std::uint32_t i = oldest_; i != next_ && now_ < resolved; ++i)
      stall_for(at(i), std::min(at(i).arrival, resolved));
    now_ += refill_cycles * slots_per_cycle;
  }

  /// Lets all misses end, at no cost.
  void drain() {
    now_ = std::max(now_, last_arrival_);
    oldest_ = next_;
  }

 private:
  static constexpr std::uint64_t window_size = 256;
  static constexpr Time refill_cycles = 15;

  struct Flight : Miss {
    std::uint64_t instruction;
    Time arrival;
  };

  Flight& at(std::uint32_t index) { return flights_[index % flights_.size()]; }

  void stall_for(const Flight& flight, Time until) {
    if (until <= now_) return;
    const Time cycles = until / slots_per_cycle - now_ / slots_per_cycle;
    const Time of_tlb = cycles * flight.translation / (flight.translation + flight.transfer);
    if (of_tlb > 0) count_event(flight.site, Event::stall_tlb, of_tlb);
    if (cycles > of_tlb)
      count_event(flight.site, event_at(Event::stall_l2, flight.level), cycles - of_tlb);
    now_ = until;
  }

  Time now_;
  Time last_arrival_;
  std::uint64_t issued_;
  std::array<Time, 12> fill_buffers_;
  std::array<Flight, 512> flights_;
  std::uint32_t oldest_, next_;
};

inline constinit Window window{};

}  // namespace cyclecast::recorder
