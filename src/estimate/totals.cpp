#include "estimate/totals.h"

namespace cyclecast::estimate {

void Cycles::add(const Cycles& more, double share) {
  core += share * more.core;
  memory += share * more.memory;
  mispredictions += share * more.mispredictions;
  kernel += share * more.kernel;
}

EventCounts::EventCounts(const Events& events) {
  using enum Event;
  const auto sum = [&](auto... kinds) { return (static_cast<double>(events[kinds]) + ...); };
  l3_misses =
      sum(prefetched_memory, chained_memory, independent_memory, store_memory, fetch_memory);
  l2_misses = l3_misses + sum(prefetched_l3, chained_l3, independent_l3, store_l3, fetch_l3);
  l1_misses = l2_misses + sum(prefetched_l2, chained_l2, independent_l2, store_l2, fetch_l2);
  this->page_walks = sum(Event::page_walks);
  mispredictions = sum(mispredicted_branches, mispredicted_targets);
  this->page_faults = sum(Event::page_faults);
  system_calls =
      sum(transfer_calls, file_calls, mapping_calls, process_calls, waiting_calls, other_calls);
}

void EventCounts::add(const EventCounts& more, double share) {
  for (const CountName& name : count_names) this->*name.count += share * more.*name.count;
}

void Totals::add(const Totals& more, double share) {
  cycles += share * more.cycles;
  instructions += share * more.instructions;
  parts.add(more.parts, share);
  counts.add(more.counts, share);
}

}  // namespace cyclecast::estimate
