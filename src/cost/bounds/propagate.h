// One pass of a block with unlimited ports: when is each result ready?
#pragma once

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// The delays between the domains of a block's vector instructions.
struct Bypasses {
  explicit Bypasses(const Parameters& core) noexcept
      : delays{{{0, 0, 0, 0},
                {0, 0, core.bypass, core.bypass},
                {0, core.bypass, 0, 0},
                {0, core.bypass, core.adder_bypass, 0}}} {}

  /// An iteration starts with the domains that the one before it left.
  Bypasses(const Renamed& renamed, const Parameters& core) noexcept : Bypasses(core) {
    if (renamed.mode != Mode::call)
      for (const Step& step : renamed.steps) note(step);
  }

  bool can_delay(const Renamed& renamed) const noexcept {
    constexpr auto adder = static_cast<std::size_t>(Domain::adder);
    return (renamed.traits & x86::vector) &&
           delays[adder][adder - 1] + delays[adder][adder - 2] > 0;
  }

  float delay(x86::Location from, const Step& to) const noexcept {
    return delays[static_cast<std::size_t>(writers[from])][static_cast<std::size_t>(to.domain)];
  }
  void note(const Step& step) noexcept { writers[step.operands.results[0]] = step.domain; }

  std::array<std::array<float, 4>, 4> delays;          ///< By the writer's domain and the reader's.
  std::array<Domain, x86::location::count> writers{};  ///< Of the last to write each location.
};

inline bool has_over_two_sources(const x86::Operands& operands) noexcept {
  constexpr std::array none = {x86::location::none, x86::location::none};
  return std::memcmp(&operands.sources[2], none.data(), none.size()) != 0;
}

/// Advances `ready` over the steps, and returns the time of the last result.
///
/// A Time can be added to a float and passed to `later`. It is Lanes to follow four questions at
/// once, or a time with its history to explain one. `finish(index, time)` sees, and may replace,
/// the time of each step's result. `bypasses` is null where no bypass delay can arise.
template <class Time, class BypassesOrNull, class Finish>
Time propagate(const Renamed& renamed, std::array<Time, location_count>& ready,
               BypassesOrNull bypasses, Finish finish, std::size_t first = 0,
               std::size_t end = max_block_instructions) noexcept {
  Time last = ready[x86::location::none];
  const Step* const steps = renamed.steps.data();
  const x86::Instruction* const block = renamed.block.data();
  end = std::min(end, renamed.steps.size());
  for (std::size_t i = first; i < end; ++i) {
    const Step& step = steps[i];
    const x86::Operands& operands = step.operands;
    const auto input = [&](x86::Location where) {
      if constexpr (std::is_pointer_v<BypassesOrNull>)
        return ready[where] + bypasses->delay(where, step);
      else
        return ready[where];
    };
    const Time address = later(ready[operands.base], ready[operands.index]);
    Time inputs =
        later(address + step.load_latency, ready[step.forwarded_from] + step.forwarding_latency);
    const auto wait_for = [&](std::size_t source) {
      inputs = later(inputs, input(operands.sources[source]) + step.source_delays[source]);
    };
    wait_for(0);
    wait_for(1);
    if (has_over_two_sources(operands)) [[unlikely]] {
      wait_for(2);
      wait_for(3);
    }
    const Time result = finish(
        i, later(inputs + step.latency, input(operands.destination) + step.destination_latency));
    last = later(last, result);

    if (block[i].has(x86::swaps)) [[unlikely]] {
      const x86::Location other = operands.sources[0];
      if (other != x86::location::none) {
        const Time own = ready[operands.destination];
        ready[operands.destination] = ready[other] + step.latency;
        ready[other] = own + step.latency;
        continue;
      }
    }
    const Time second_result = result + step.second_result_latency;
#pragma GCC unroll 6
    for (std::size_t j = 1; j < operands.results.size(); ++j)
      ready[operands.results[j]] = second_result;
    ready[operands.results[0]] = result;
    ready[step.store] = later(result, address);
    if constexpr (std::is_pointer_v<BypassesOrNull>) bypasses->note(step);
  }
  return last;
}

/// The same for the critical path alone.
inline float follow_critical_path(const Renamed& renamed, std::size_t first, std::size_t end,
                                  std::array<float, location_count>& ready,
                                  Bypasses& bypasses) noexcept {
  const auto keep = [](std::size_t, float time) { return time; };
  return bypasses.can_delay(renamed) ? propagate(renamed, ready, &bypasses, keep, first, end)
                                     : propagate(renamed, ready, nullptr, keep, first, end);
}

}  // namespace cyclecast::cost
