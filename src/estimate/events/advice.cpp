#include "estimate/events/advice.h"

namespace cyclecast::estimate {
namespace {

/// Removing a smaller part would gain too little.
constexpr double least_advised_share = 0.15;

const char* core_advice(Bottleneck bottleneck) {
  switch (bottleneck) {
    case Bottleneck::dependences:
    case Bottleneck::window:
      return "A chain of dependences sets the pace. Shorten it, or run several side by side.";
    case Bottleneck::ports:
      return "Some execution units are full. Use cheaper instructions, or vectorize.";
    case Bottleneck::stores: return "Stores set the pace. Make fewer and wider ones.";
    case Bottleneck::store_forwarding:
      return "A load waits for the store before it. Keep the value in a register.";
    case Bottleneck::branches: return "Taken jumps set the pace. Unroll, or inline the calls.";
    default: return "The number of instructions sets the pace. Execute fewer, or vectorize.";
  }
}

const char* memory_advice(const Events& events) {
  using enum Event;
  const auto weigh = [&](Event l2, Event l3, Event memory) {
    return events[l2] * recording::reference_l2_cycles +
           events[l3] * recording::reference_l3_cycles +
           events[memory] * recording::reference_memory_cycles;
  };
  const double chained = weigh(chained_l2, chained_l3, chained_memory),
               stores = weigh(store_l2, store_l3, store_memory),
               loads = weigh(independent_l2, independent_l3, independent_memory),
               stalled = 1.0 * events[stall_l2] + events[stall_l3] + events[stall_memory];
  // A stream's lines overlap, so each costs about this share of its latency.
  constexpr double share_of_streamed = 0.07;
  const std::pair<double, const char*> causes[] = {
      {stalled,
       chained >= stalled / 2
           ? "Each miss waits for the one before it, as in a linked list. Keep the data in arrays, "
             "make it smaller, or follow several chains at once."
       : stores > loads
           ? "Scattered stores miss the cache. Write in order, or in batches that fit the cache."
           : "Scattered loads miss the cache. Make the data smaller, visit it in order, or "
             "prefetch it."},
      {1.0 * events[stall_tlb],
       "The accesses spread over too many pages. Pack the data, or use huge pages."},
      {share_of_streamed * weigh(prefetched_l2, prefetched_l3, prefetched_memory),
       "Data streams in as fast as it can. Touch fewer cache lines, or do more in each pass."},
      {weigh(fetch_l2, fetch_l3, fetch_memory),
       "The code itself misses the cache. Inline less, or build with a profile."}};
  return std::ranges::max(causes, {}, [](const auto& cause) { return cause.first; }).second;
}

const char* misprediction_advice(const Events& events) {
  return events[Event::mispredicted_targets] > events[Event::mispredicted_branches]
             ? "Indirect jumps or calls go to unpredictable targets. Group the work by its kind."
             : "Branches follow no pattern. Sort the data, or compute without branching.";
}

const char* kernel_advice(const Events& events) {
  Events faults;
  faults[Event::page_faults] = events[Event::page_faults];
  return kernel_cycles(faults) > kernel_cycles(events) / 2
             ? "The first touch of each page faults. Touch less memory, reuse it, or use huge "
               "pages."
             : "System calls take the time. Make fewer, with larger buffers.";
}

/// The cycles and the events are those of all calls.
std::vector<Advice> advise(const Cycles& cycles, const Events& events, const char* for_core) {
  std::vector<Advice> all;
  const auto add = [&](const char* part, double own, const char* text) {
    if (const double share = own / (cycles.total() + cycles.kernel); share >= least_advised_share)
      all.push_back({part, share, text});
  };
  add("core", cycles.core, for_core);
  add("memory", cycles.memory, memory_advice(events));
  add("mispredictions", cycles.mispredictions, misprediction_advice(events));
  add("kernel", cycles.kernel, kernel_advice(events));
  std::ranges::stable_sort(all, std::greater(), &Advice::share);
  return all;
}

}  // namespace

std::vector<Advice> advise(const LoopEstimate& loop) {
  const FunctionEstimate& function = *loop.function;
  if (!function.events) return {};
  Cycles cycles;
  cycles.add(loop.cost().own, function.code->calls);
  return advise(cycles, function.events->loops[loop.index],
                core_advice(loop.cost().own_bottleneck));
}

std::vector<Advice> advise(const FunctionEstimate& function) {
  if (!function.events) return {};
  Bottleneck bottleneck = Bottleneck::unknown;
  for (const LoopCycles& loop : function.own.loops)
    if (loop.own.core > function.own.sum.core / 2) bottleneck = loop.own_bottleneck;
  return advise(totals_of(&function).parts, function.events->sum, core_advice(bottleneck));
}

std::vector<Advice> advise(std::span<const FunctionEstimate* const> run) {
  Cycles cycles;
  Events events;
  for (const FunctionEstimate* function : run) {
    if (!function->events) return {};
    cycles.add(function->own.sum, function->code->calls);
    events += function->events->sum;
  }
  return advise(cycles, events,
                "Executing the instructions takes the time. Start with the hottest loops: run "
                "predict with --profile and --explain.");
}

}  // namespace cyclecast::estimate
