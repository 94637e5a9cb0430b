// What the caches, the branch predictor and the kernel did while a block ran. The recorder
// simulates one fixed reference core, which docs/recording.md describes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cyclecast::recording {

/// The first six groups have one member for each level that can supply a line that L1 lacks.
enum class Event : std::uint8_t {
  // A load or store missed in a stream or at a steady stride, so it costs only bandwidth.
  prefetched_l2,
  prefetched_l3,
  prefetched_memory,
  // A load missed, and its address came from a miss that was still in flight.
  chained_l2,
  chained_l3,
  chained_memory,
  // A load missed, and could start at once.
  independent_l2,
  independent_l3,
  independent_memory,
  // A store missed, and was not prefetched.
  store_l2,
  store_l3,
  store_memory,
  // An instruction fetch missed, other than on the line after the last such miss.
  fetch_l2,
  fetch_l3,
  fetch_memory,
  // The cycles for which the reference core stood still for these loads and stores, after all
  // the overlap that their dependences, its window and its fill buffers allow.
  stall_l2,
  stall_l3,
  stall_memory,
  stall_tlb,

  tlb_misses,  ///< Misses of the first level, including those that also miss the second.
  page_walks,
  page_faults,
  mispredicted_branches,
  mispredicted_targets,  ///< Of indirect jumps and calls.
  string_elements,       ///< Handled by an instruction such as `rep movsb`.
  spins,                 ///< Turns of a loop that waits for another thread.

  transfer_calls,  ///< System calls such as read, write and send.
  file_calls,      ///< Such as open, close, stat and rename.
  mapping_calls,   ///< Such as mmap, munmap and brk.
  process_calls,   ///< Such as fork, clone and exec.
  waiting_calls,   ///< Such as futex, poll and sleep. The wait itself is not counted.
  clock_calls,     ///< Outside the recorder these do not enter the kernel.
  other_calls,
  transferred_bytes,

  // L2 or L3 supplied a line that was not prefetched, and needed between a quarter and a half of
  // its size for that, or else more than half. A core with a smaller cache would have missed.
  past_quarter_l2,
  past_quarter_l3,
  past_half_l2,
  past_half_l3,
};

/// The names in a recording's file, in the order of Event.
constexpr auto event_names = std::to_array<std::string_view>({"prefetched_l2",
                                                              "prefetched_l3",
                                                              "prefetched_memory",
                                                              "chained_l2",
                                                              "chained_l3",
                                                              "chained_memory",
                                                              "independent_l2",
                                                              "independent_l3",
                                                              "independent_memory",
                                                              "store_l2",
                                                              "store_l3",
                                                              "store_memory",
                                                              "fetch_l2",
                                                              "fetch_l3",
                                                              "fetch_memory",
                                                              "stall_l2",
                                                              "stall_l3",
                                                              "stall_memory",
                                                              "stall_tlb",
                                                              "tlb_misses",
                                                              "page_walks",
                                                              "page_faults",
                                                              "mispredicted_branches",
                                                              "mispredicted_targets",
                                                              "string_elements",
                                                              "spins",
                                                              "transfer_calls",
                                                              "file_calls",
                                                              "mapping_calls",
                                                              "process_calls",
                                                              "waiting_calls",
                                                              "clock_calls",
                                                              "other_calls",
                                                              "transferred_bytes",
                                                              "past_quarter_l2",
                                                              "past_quarter_l3",
                                                              "past_half_l2",
                                                              "past_half_l3"});

/// The reference core's latencies beyond that of an L1 hit. To price a stall for another core,
/// scale it by that core's latency over this one.
constexpr double reference_l2_cycles = 10;
constexpr double reference_l3_cycles = 60;
constexpr double reference_memory_cycles = 300;
constexpr int reference_l2_kilobytes = 1024;
constexpr int reference_l3_kilobytes = 16 * 1024;

struct Events {
  std::array<std::uint64_t, event_names.size()> counts{};

  std::uint64_t& operator[](Event event) { return counts[static_cast<std::size_t>(event)]; }
  std::uint64_t operator[](Event event) const { return counts[static_cast<std::size_t>(event)]; }
  bool operator==(const Events& other) const = default;
  Events& operator+=(const Events& more) {
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += more.counts[i];
    return *this;
  }
};

}  // namespace cyclecast::recording
