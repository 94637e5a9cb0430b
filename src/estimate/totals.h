// What a part of a run has taken: a loop, a function, a calling context, or all of it.
#pragma once

#include <array>

#include "program/recording/events.h"

namespace cyclecast::estimate {

using recording::Event;
using recording::Events;

/// Cycles, split by what they are spent on. Memory and the kernel are known only from a recording.
struct Cycles {
  double core = 0;
  double memory = 0;  ///< Waiting for the caches and the TLB, beyond what the core can hide.
  double mispredictions = 0;
  double kernel = 0;  ///< System calls and page faults.

  /// The cycles of the program's own instructions, which `time` calls user time.
  double total() const { return core + memory + mispredictions; }
  void add(const Cycles& more, double share = 1);
};

/// The events that reports show. A miss of one cache is also a miss of the smaller ones.
struct EventCounts {
  double l1_misses = 0;
  double l2_misses = 0;
  double l3_misses = 0;
  double page_walks = 0;
  double mispredictions = 0;
  double page_faults = 0;
  double system_calls = 0;

  EventCounts() = default;
  explicit EventCounts(const Events& events);
  void add(const EventCounts& more, double share = 1);
};

struct CountName {
  const char* key;    ///< As in JSON.
  const char* label;  ///< As in a table.
  double EventCounts::* count;
};

inline constexpr auto count_names =
    std::to_array<CountName>({{"l1_misses", "L1 misses", &EventCounts::l1_misses},
                              {"l2_misses", "L2 misses", &EventCounts::l2_misses},
                              {"l3_misses", "L3 misses", &EventCounts::l3_misses},
                              {"page_walks", "page walks", &EventCounts::page_walks},
                              {"mispredictions", "mispredictions", &EventCounts::mispredictions},
                              {"page_faults", "page faults", &EventCounts::page_faults},
                              {"system_calls", "system calls", &EventCounts::system_calls}});

struct Totals {
  double cycles = 0;  ///< This is `parts.total()`, so it leaves out the kernel.
  double instructions = 0;
  Cycles parts;
  EventCounts counts;

  double with_kernel() const { return cycles + parts.kernel; }
  void add(const Totals& more, double share = 1);
};

}  // namespace cyclecast::estimate
