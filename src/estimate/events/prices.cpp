// The recorder follows each load's dependences on a reference core, and counts the cycles for which
// that core stands still. A miss whose address comes from the last miss stalls it for the whole
// latency, independent misses share theirs, and a prefetched line does not stall it at all. Here
// those stalls are scaled to the latencies and the window of the core that is asked about.
#include "estimate/events/prices.h"

#include <algorithm>

namespace cyclecast::estimate {
namespace {

// The rest of the reference core, as docs/recording.md gives it.
constexpr double reference_window = 256, reference_tlb_cycles = 7, reference_walk_cycles = 30;
/// So many misses of L1 can be under way at once.
constexpr double fill_buffers = 12;
/// L2's prefetcher keeps more lines under way than that.
constexpr double prefetched_lines = 20;
/// L2 delivers half a line in a cycle.
constexpr double l2_cycles_per_line = 2;
/// The queue after the decoders hides a part of an instruction fetch's wait.
constexpr double exposed_of_fetch = 0.5;
/// Such a call stays in user space, and reads the time stamp counter.
constexpr double clock_call_cycles = 90;

/// These depend on the kernel more than on the core. They were timed on Linux in a virtual machine
/// on an Ice Lake server, with files in the page cache.
constexpr auto kernel_cycles = std::to_array<std::pair<Event, double>>({
    {Event::page_faults, 3800},
    {Event::transfer_calls, 750},
    {Event::transferred_bytes, 0.4},
    {Event::file_calls, 1100},
    {Event::mapping_calls, 2700},
    {Event::process_calls, 400'000},
    {Event::waiting_calls, 400},
    {Event::other_calls, 300},
});

/// A description has 0 for a latency that is not known.
double known_or(double latency, double of_hit, double reference) {
  return latency > of_hit ? latency - of_hit : reference;
}

double count(const Events& events, Event event) { return static_cast<double>(events[event]); }

}  // namespace

Prices::Prices(const cost::Parameters& core)
    : l2_(known_or(core.l2_latency, core.load_latency, recording::reference_l2_cycles)),
      l3_(known_or(core.l3_latency, core.load_latency, recording::reference_l3_cycles)),
      memory_(known_or(core.memory_latency, core.load_latency, recording::reference_memory_cycles)),
      tlb_(known_or(core.l2_tlb_latency, 0, reference_tlb_cycles)),
      walk_(known_or(core.page_walk_latency, 0, reference_walk_cycles)),
      window_(core.window),
      // The vendor's penalty starts when the branch runs, which is usually after a wait for a load.
      misprediction_(core.misprediction_penalty + core.load_latency) {}

double Prices::streaming(const Events& events) const {
  return count(events, Event::prefetched_l2) * l2_cycles_per_line +
         count(events, Event::prefetched_l3) * l3_ / fill_buffers +
         count(events, Event::prefetched_memory) * memory_ / prefetched_lines;
}

double Prices::stalls(const Events& events, double overlap) const {
  const double walks = count(events, Event::page_walks),
               hits = std::max(count(events, Event::tlb_misses) - walks, 0.0);
  const double tlb_scale = hits + walks == 0
                               ? 1
                               : (hits * tlb_ + walks * walk_) /
                                     (hits * reference_tlb_cycles + walks * reference_walk_cycles);
  return count(events, Event::stall_l2) * l2_ / recording::reference_l2_cycles +
         overlap *
             (count(events, Event::stall_l3) * l3_ / recording::reference_l3_cycles +
              count(events, Event::stall_memory) * memory_ / recording::reference_memory_cycles +
              count(events, Event::stall_tlb) * tlb_scale);
}

Cycles Prices::of(const Events& events, const Exposure& exposure) const {
  const double fetches = count(events, Event::fetch_l2) * l2_ +
                         count(events, Event::fetch_l3) * l3_ +
                         count(events, Event::fetch_memory) * memory_;
  Cycles cycles{.core = count(events, Event::clock_calls) * clock_call_cycles,
                .memory = stalls(events, exposure.stalls) + exposure.streams * streaming(events) +
                          exposed_of_fetch * fetches,
                .mispredictions = misprediction_ * (count(events, Event::mispredicted_branches) +
                                                    count(events, Event::mispredicted_targets))};
  for (const auto& [event, each] : kernel_cycles) cycles.kernel += count(events, event) * each;
  return cycles;
}

Exposure Prices::exposure(const Events& events, double instructions, double core_cycles) const {
  Exposure exposure;
  const double chained = count(events, Event::chained_l3) + count(events, Event::chained_memory);
  if (const double independent =
          count(events, Event::independent_l3) + count(events, Event::independent_memory);
      independent > 0 && instructions > 0) {
    const auto waits = [&](double window) {
      return chained +
             independent / std::clamp(window * independent / instructions, 1.0, fill_buffers);
    };
    exposure.stalls = waits(window_) / waits(reference_window);
  }
  if (const double needed = streaming(events); needed > 0)
    exposure.streams = std::max(1 - (core_cycles + stalls(events, exposure.stalls)) / needed, 0.0);
  return exposure;
}

}  // namespace cyclecast::estimate
