// The recorder follows each load's dependences on a reference core, and counts the cycles for which
// that core stands still. A miss whose address comes from the last miss stalls it for the whole
// latency, independent misses share theirs, and a prefetched line does not stall it at all. Here
// those stalls are scaled to the caches, the latencies and the window of the core that is asked
// about.
#include "estimate/events/prices.h"

#include <algorithm>
#include <cmath>

namespace cyclecast::estimate {
namespace {

// The rest of the reference core, as docs/recording.md gives it.
constexpr double reference_window = 256, reference_width = 4;
constexpr double reference_tlb_cycles = 7, reference_walk_cycles = 30;
/// So many misses of L1 can be under way at once.
constexpr double fill_buffers = 12;
/// L2's prefetcher keeps more lines under way than that.
constexpr double prefetched_lines = 20;
/// L2 delivers half a line in a cycle.
constexpr double l2_cycles_per_line = 2;
/// Such a call stays in user space, and reads the time stamp counter.
constexpr double clock_call_cycles = 90;

/// These depend on the kernel and its mitigations more than on the core. They were timed on Linux
/// in a virtual machine on a Zen 3, with files in the page cache.
constexpr auto kernel_prices = std::to_array<std::pair<Event, double>>({
    {Event::page_faults, 9900},  // With the clearing of the page, and its release.
    {Event::transfer_calls, 3000},
    {Event::transferred_bytes, 0.4},
    {Event::file_calls, 4400},
    {Event::mapping_calls, 9300},
    {Event::process_calls, 500'000},
    {Event::waiting_calls, 1500},
    {Event::other_calls, 1500},
});

/// A description has 0 for a figure that is not known.
double known_or(double figure, double of_hit, double reference) {
  return figure > of_hit ? figure - of_hit : reference;
}

double count(const Events& events, std::same_as<Event> auto... kinds) {
  return (static_cast<double>(events[kinds]) + ...);
}

/// The share of the lines that a cache misses, of those that the recorder's needed between half of
/// `needed` and all of it to keep. A real cache starts to miss well before it is full, since the
/// kernel's choice of pages fills its sets unevenly.
double missed_share(double needed, double size) {
  return std::clamp((1 + std::log2(needed / size)) / 2, 0.0, 1.0);
}

double stall_cycles(const Events& events, const Exposure& exposure) {
  const auto [l2, l3, memory] = exposure.latencies;
  return count(events, Event::stall_l2) * l2 / recording::reference_l2_cycles +
         exposure.overlap *
             (count(events, Event::stall_l3) * l3 / recording::reference_l3_cycles +
              count(events, Event::stall_memory) * memory / recording::reference_memory_cycles +
              count(events, Event::stall_tlb) * exposure.translation);
}

/// The whole latencies of a group of misses, which starts at the event for L2.
double latency_cycles(const Events& events, Event first, const Exposure& exposure) {
  double cycles = 0;
  for (std::size_t level = 0; level < exposure.latencies.size(); ++level)
    cycles += count(events, static_cast<Event>(static_cast<std::size_t>(first) + level)) *
              exposure.latencies[level];
  return cycles;
}

}  // namespace

double kernel_cycles(const Events& events) {
  double cycles = 0;
  for (const auto& [event, each] : kernel_prices) cycles += count(events, event) * each;
  return cycles;
}

Prices::Prices(const cost::Parameters& core)
    : l2_(known_or(core.l2_latency, core.load_latency, recording::reference_l2_cycles)),
      l3_(known_or(core.l3_latency, core.load_latency, recording::reference_l3_cycles)),
      memory_(known_or(core.memory_latency, core.load_latency, recording::reference_memory_cycles)),
      tlb_(known_or(core.l2_tlb_latency, 0, reference_tlb_cycles)),
      walk_(known_or(core.page_walk_latency, 0, reference_walk_cycles)),
      l2_kilobytes_(known_or(core.l2_kilobytes, 0, recording::reference_l2_kilobytes)),
      l3_kilobytes_(known_or(core.l3_kilobytes, 0, recording::reference_l3_kilobytes)),
      window_(core.window),
      // The vendor's penalty starts when the branch runs, which is usually after a wait for a load.
      misprediction_(core.misprediction_penalty + core.load_latency) {}

std::array<double, 3> Prices::mean_latencies(const Events& events) const {
  using enum Event;
  const auto missed = [&](Event past_quarter, Event past_half, double reference, double size,
                          double hits) {
    return std::min((count(events, past_quarter) * missed_share(reference / 2, size) +
                     count(events, past_half) * missed_share(reference, size)) /
                        std::max(hits, 1.0),
                    1.0);
  };
  return {std::lerp(
              l2_, l3_,
              missed(past_quarter_l2, past_half_l2, recording::reference_l2_kilobytes,
                     l2_kilobytes_, count(events, chained_l2, independent_l2, store_l2, fetch_l2))),
          std::lerp(
              l3_, memory_,
              missed(past_quarter_l3, past_half_l3, recording::reference_l3_kilobytes,
                     l3_kilobytes_, count(events, chained_l3, independent_l3, store_l3, fetch_l3))),
          memory_};
}

double Prices::translation_scale(const Events& events) const {
  const double walks = count(events, Event::page_walks),
               hits = std::max(count(events, Event::tlb_misses) - walks, 0.0);
  if (hits + walks == 0) return 1;
  return (hits * tlb_ + walks * walk_) /
         (hits * reference_tlb_cycles + walks * reference_walk_cycles);
}

double Prices::overlap_scale(const Events& events, double instructions) const {
  const double chained = count(events, Event::chained_l3, Event::chained_memory),
               independent = count(events, Event::independent_l3, Event::independent_memory);
  if (independent == 0 || instructions == 0) return 1;
  const auto waits = [&](double window) {
    return chained +
           independent / std::clamp(window * independent / instructions, 1.0, fill_buffers);
  };
  return waits(window_) / waits(reference_window);
}

double Prices::streaming(const Events& events) const {
  return count(events, Event::prefetched_l2) * l2_cycles_per_line +
         count(events, Event::prefetched_l3) * l3_ / fill_buffers +
         count(events, Event::prefetched_memory) * memory_ / prefetched_lines;
}

Exposure Prices::exposure(const Events& events, double instructions, double core_cycles) const {
  Exposure exposure{mean_latencies(events), translation_scale(events),
                    overlap_scale(events, instructions)};
  double waits = stall_cycles(events, exposure);
  // The reference core hides a chain's misses behind the time that it takes to issue. A real one
  // cannot: its own cycles are those of the same chain with loads that hit.
  if (const double chains = latency_cycles(events, Event::chained_l2, exposure); chains > waits) {
    const double hidden = std::min(chains - waits, instructions / reference_width);
    exposure.chains = hidden / chains;
    waits += hidden;
  }
  if (const double needed = streaming(events); needed > 0)
    exposure.streams = std::max(1 - (core_cycles + waits) / needed, 0.0);
  return exposure;
}

Cycles Prices::of(const Events& events, const Exposure& exposure) const {
  return {.core = count(events, Event::clock_calls) * clock_call_cycles,
          .memory = stall_cycles(events, exposure) +
                    exposure.chains * latency_cycles(events, Event::chained_l2, exposure) +
                    exposure.streams * streaming(events) +
                    latency_cycles(events, Event::fetch_l2, exposure),
          .mispredictions = misprediction_ * count(events, Event::mispredicted_branches,
                                                   Event::mispredicted_targets),
          .kernel = kernel_cycles(events)};
}

}  // namespace cyclecast::estimate
