// A block is summarised as a small graph: its nodes are the values that iterations hand on, and an
// edge is the longest delay from one at the start of a pass to another at its end. The slowest
// cycle of that graph is the bound. A pass finds the edges from four or eight nodes at once, one in
// each lane; the first lane of the first pass finds the critical path instead.
#include "cost/bounds/chains.h"

#include "cost/bounds/carriers.h"
#include "cost/bounds/cycle_mean.h"
#include "cost/bounds/propagate.h"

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

/// Question 0 is the critical path, and question q the delays from carrier q - 1. This answers a
/// lane's worth from `first` on, and returns the time of the last result in the first lane.
template <class Times, class Carriers>
float answer_questions(std::size_t first, Carriers carriers, const Renamed& renamed,
                       const Parameters& core, DelayGraph& graph) noexcept {
  constexpr std::size_t lanes = sizeof(Times) / sizeof(float);
  const auto only_lane = [](std::size_t lane) {
    static constexpr std::array<float, 16> window = {never, never, never, never, never, never,
                                                     never, never, 0,     never, never, never,
                                                     never, never, never, never};
    Times times;
    std::memcpy(&times, &window[window.size() / 2 - lane], sizeof times);
    return times;
  };
  const std::size_t begin = std::max<std::size_t>(first, 1);
  const std::size_t end = std::min(first + lanes, carriers.size() + 1);
  const bool has_vectors = renamed.traits & x86::vector;
  const Times start = first == 0 ? only_lane(0) : Times{} + never;

  alignas(sizeof(Times)) std::array<Times, location_count> ready;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < x86::location::first_mask; ++i) ready[i] = start;
  if (has_vectors) std::fill(&ready[x86::location::first_mask], &ready[first_store], start);
  for (const Carrier& carrier : carriers) ready[carrier.read_as] = start;
  for (std::size_t q = begin; q < end; ++q)
    ready[carriers[q - 1].read_as] = later(start, only_lane(q - first));

  const auto keep = [](std::size_t, Times time) { return time; };
  Times last;
  if (has_vectors && core.bypass + core.adder_bypass > 0) {
    Bypasses bypasses(renamed, core);
    last = propagate(renamed, ready, &bypasses, keep);
  } else {
    last = propagate(renamed, ready, nullptr, keep);
  }
  for (std::size_t to = 0; to < carriers.size(); ++to)
    for (std::size_t q = begin; q < end; ++q)
      graph.delay(q - 1, to) = ready[carriers[to].written_as][q - first];
  return last[0];
}

/// With a span of fixed size for `carriers`, the compiler unrolls every loop over them.
template <class Times, class Carriers>
Chains follow(Carriers carriers, const Renamed& renamed, const Parameters& core,
              DelayGraph& graph) noexcept {
  const float latency = answer_questions<Times>(0, carriers, renamed, core, graph);
  constexpr std::size_t lanes = sizeof(Times) / sizeof(float);
  for (std::size_t first = lanes; first <= carriers.size(); first += lanes)
    answer_questions<Times>(first, carriers, renamed, core, graph);
  const std::size_t nodes = add_waiting_nodes(carriers, graph);
  return {latency,
          nodes == least_carriers ? graph.slowest_cycle_of_three() : graph.slowest_cycle(nodes)};
}

/// The cycles of gathers that each wait for the one before to retire.
float gathers_in_turn(const Renamed& renamed, const Parameters& core) noexcept {
  float cycles = 0;
  for (std::size_t i = 0; i < renamed.block.size(); ++i)
    if (is_gather(renamed.block[i]))
      cycles += core.gather_delay + renamed.steps[i].load_latency + renamed.steps[i].latency;
  return cycles;
}

}  // namespace

Chains find_chains(const Renamed& renamed, const Memory& memory, const Parameters& core,
                   DelayGraph& graph) noexcept {
  if (renamed.mode == Mode::call ||
      (renamed.carried == 0 && memory.carried_stores == 0 && !(renamed.traits & x86::vector))) {
    std::array<float, location_count> ready;
    std::fill_n(ready.begin(), first_store, 0);
    Bypasses bypasses(core);
    return {follow_critical_path(renamed, 0, renamed.steps.size(), ready, bypasses), 0};
  }
  std::array<Carrier, max_carriers> storage;
  const std::span<const Carrier> carriers = find_carriers(renamed, memory, storage);
  return carriers.size() == least_carriers
             ? follow<Lanes>(carriers.first<least_carriers>(), renamed, core, graph)
             : follow<EightLanes>(carriers, renamed, core, graph);
}

float dependence_bound(const Renamed& renamed, const Chains& chains,
                       const Parameters& core) noexcept {
  const float bound = core.gather_delay > 0 && (renamed.traits & x86::hidden_address)
                          ? std::max(chains.bound, gathers_in_turn(renamed, core))
                          : chains.bound;
  if (!(renamed.traits & x86::fences)) return bound;
  // A fence that follows another has nothing to wait for.
  unsigned waits = 0;
  for (std::size_t i = 0; i < renamed.block.size(); ++i)
    waits += renamed.block[i].has(x86::fences) &&
             !renamed.block[(i + 1) % renamed.block.size()].has(x86::fences);
  return std::max(bound, chains.latency + waits * core.fence_delay);
}

float window_bound(const Renamed& renamed, const Chains& chains, const Parameters& core) noexcept {
  return chains.latency * renamed.slots / (core.window + renamed.slots);
}

}  // namespace cyclecast::cost
