// A block is summarised as a small graph: its nodes are the values that iterations hand on, and an
// edge is the longest delay from one at the start of a pass to another at its end. The slowest
// cycle of that graph is the bound. A pass finds the edges from four nodes at once, one in each
// lane; the first lane of the first pass finds the critical path instead.
#include "cost/chains.h"

#include "cost/carriers.h"
#include "cost/cycle_mean.h"
#include "cost/propagate.h"

namespace cyclecast::cost {
namespace {

/// A value that skips iterations passes through one more node for each, at no delay.
std::size_t add_waiting_nodes(std::span<const Carrier> carriers, DelayGraph& graph) noexcept {
  std::size_t count = carriers.size();
  for (std::size_t node = 0; node < carriers.size(); ++node) {
    for (unsigned i = 1; i < carriers[node].distance && count < DelayGraph::max_nodes; ++i) {
      for (std::size_t other = 0; other < count; ++other) {
        graph.delay(other, count) = std::exchange(graph.delay(other, node), never);
        graph.delay(count, other) = never;
      }
      graph.delay(count, count) = never;
      graph.delay(count++, node) = 0;
    }
  }
  return count;
}

}  // namespace

Chains find_chains(const Renamed& renamed, const Memory& memory, const Parameters& core,
                   Workspace& workspace) noexcept {
  std::array<Carrier, max_carriers> storage;
  const std::span<const Carrier> carriers = find_carriers(renamed, memory, storage);
  const bool crosses_domains = (renamed.traits & x86::vector) && core.bypass > 0;
  const auto keep = [](std::size_t, Lanes time) { return time; };
  DelayGraph& graph = workspace.graph;
  Chains chains{};

  // Question 0 is the critical path; question q is the delay from carrier q - 1.
  for (std::size_t first = 0; first <= carriers.size(); first += lane_count) {
    const std::size_t begin = std::max<std::size_t>(first, 1);
    const std::size_t end = std::min(first + lane_count, carriers.size() + 1);
    const Lanes start = {first == 0 ? 0 : never, never, never, never};
    std::array<Lanes, location_count> ready;
    std::fill_n(ready.begin(), renamed.traits & x86::vector ? first_store : x86::location::first_mask,
                start);
    for (const Carrier& carrier : carriers) ready[carrier.read_as] = start;
    for (std::size_t q = begin; q < end; ++q) ready[carriers[q - 1].read_as][q - first] = 0;

    Lanes last;
    if (crosses_domains) {
      Domains domains = final_domains(renamed);
      last = propagate(renamed, ready, &domains, core.bypass, keep);
    } else {
      last = propagate(renamed, ready, nullptr, 0, keep);
    }
    if (first == 0) chains.latency = last[0];
    for (std::size_t q = begin; q < end; ++q)
      for (std::size_t to = 0; to < carriers.size(); ++to)
        graph.delay(q - 1, to) = ready[carriers[to].written_as][q - first];
  }
  if (!carriers.empty()) chains.bound = graph.slowest_cycle(add_waiting_nodes(carriers, graph));
  return chains;
}

float window_bound(const Renamed& renamed, float latency, const Parameters& core) noexcept {
  return latency * renamed.slots / (core.window + renamed.slots);
}

}  // namespace cyclecast::cost
