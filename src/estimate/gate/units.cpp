#include "estimate/gate/units.h"

#include <fmt/core.h>

#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

/// A function that is called this often for each call of its caller is the subject of a loop.
constexpr double least_repeats = 8;
/// A program that only prints how long it took reads the clock twice.
constexpr double least_clock_reads = 3;
/// Two runs of the same work differ by less than this factor.
constexpr double least_change = 1.1;

Unit whole_run(const CallTree& tree) {
  Unit run;
  for (const Context& context : tree) {
    if (context.parent) continue;
    run.cycles += context.whole.with_kernel();
    run.clock_reads += context.clock_reads;
  }
  return run;
}

bool is_rarer_and_costlier(double old_count, double old_cycles, double count, double cycles) {
  return count > 0 && count * least_change < old_count &&
         cycles / count > least_change * old_cycles / old_count;
}

/// A function that Google Benchmark times.
struct Benchmark {
  double tries = 0;
  std::multiset<double> iterations;  ///< Of its outermost loops, among which is the timed one.
};

std::map<std::string, Benchmark> benchmarks_in(const Estimate& estimate) {
  constexpr std::string_view starts_timer = "_ZN9benchmark5State16StartKeepRunningEv";
  std::map<std::string, Benchmark> benchmarks;
  for (const FunctionEstimate& function : estimate.functions) {
    Benchmark benchmark;
    for (const Call& call : function.calls)
      if (call.code->symbol.starts_with(starts_timer)) benchmark.tries += call.code->count;
    if (benchmark.tries == 0) continue;
    for (const Loop& loop : function.nest.loops)
      if (loop.parent == no_loop)
        benchmark.iterations.insert(function.code->blocks[loop.header].count);
    benchmarks[function.name] = benchmark;
  }
  return benchmarks;
}

}  // namespace

Units find_units(const CallTree& tree, const std::function<bool(const Context&)>& is_chosen) {
  Units units;
  std::vector<bool> is_inside(tree.size());
  for (ContextIndex index = 0; index < tree.size(); ++index) {
    const Context& context = tree[index];
    is_inside[index] = context.parent && is_inside[*context.parent];
    if (is_inside[index] || !is_chosen(context)) continue;
    is_inside[index] = true;
    Unit& unit = units[context.is_region ? context.name
                                         : std::string(flow::without_parameters(context.name))];
    unit.contexts.push_back(index);
    unit.calls += context.calls;
    unit.cycles += context.whole.with_kernel();
    unit.clock_reads += context.clock_reads;
    if (context.is_merged) unit.merged_calls += context.calls;
  }
  return units;
}

bool has_adaptive_harness(const Estimate& before, const Estimate& after) {
  const std::map<std::string, Benchmark> old_benchmarks = benchmarks_in(before);
  return std::ranges::any_of(benchmarks_in(after), [&](const auto& named) {
    const auto old = old_benchmarks.find(named.first);
    // One with a fixed number of iterations may need no second try, or repeats the same ones.
    return old != old_benchmarks.end() && std::max(old->second.tries, named.second.tries) > 1 &&
           old->second.iterations != named.second.iterations;
  });
}

Units repeated_units(const CallTree& tree, const Units* inside) {
  std::vector<bool> is_inside(tree.size(), !inside);
  if (inside)
    for (const auto& [name, unit] : *inside)
      for (const ContextIndex index : unit.contexts) is_inside[index] = true;
  for (ContextIndex index = 0; index < tree.size(); ++index)
    if (tree[index].parent && is_inside[*tree[index].parent]) is_inside[index] = true;
  return find_units(tree, [&](const Context& context) {
    if (!context.parent || !is_inside[*context.parent] || context.clock_reads > 0) return false;
    return context.calls >= least_repeats * std::max(tree[*context.parent].calls, 1.0);
  });
}

std::optional<std::string> sign_of_set_time(const CallTree& before, const CallTree& after) {
  const Unit old_run = whole_run(before), new_run = whole_run(after);
  if (std::min(old_run.clock_reads, new_run.clock_reads) < least_clock_reads) return std::nullopt;
  const Units old_units = repeated_units(before);
  for (const auto& [name, now] : repeated_units(after)) {
    const auto old = old_units.find(name);
    if (old != old_units.end() && now.cycles > new_run.cycles / 4 &&
        is_rarer_and_costlier(old->second.calls, old->second.cycles, now.calls, now.cycles))
      return fmt::format(
          "the program reads the clock and may run for a set time: it calls {0} {1:.0f} times "
          "instead of {2:.0f}, and each call costs {3:.0f}% more; to gate on that, pass --symbol "
          "with --per-call",
          name, now.calls, old->second.calls,
          100 * (now.cycles / now.calls / (old->second.cycles / old->second.calls) - 1));
  }
  // The work between two readings may have been inlined into the loop that polls the clock.
  if (old_run.clock_reads >= least_repeats * least_clock_reads &&
      is_rarer_and_costlier(old_run.clock_reads, old_run.cycles, new_run.clock_reads,
                            new_run.cycles))
    return fmt::format(
        "the program may run for a set time: it reads the clock {:.0f} times instead of {:.0f}, "
        "with more work in between; give it a fixed amount of work",
        new_run.clock_reads, old_run.clock_reads);
  return std::nullopt;
}

}  // namespace cyclecast::estimate
