// Each chosen function or region counts with all that it calls. For a gate per call, each is
// weighted so that both versions make the old version's calls, and the sum is divided by those:
//
//   old: 1,000 calls of work, 4,000,000 cycles     weight 1 / 1,000     4,000 cycles
//   new:   500 calls of work, 4,000,000 cycles     weight 1 / 500       8,000 cycles
#include "estimate/gate/scope.h"

#include <fmt/format.h>

#include "estimate/gate/units.h"
#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

/// The weight of each unit, by its name.
using Weights = std::map<std::string, double>;

/// A name is matched once, however many contexts have it.
class NameTest {
 public:
  explicit NameTest(std::function<bool(const std::string&)> test) : test_(std::move(test)) {}
  bool operator()(const Context& context) {
    const auto [known, is_new] = answers_.try_emplace(context.name);
    if (is_new) known->second = test_(context.name);
    return known->second;
  }

 private:
  std::function<bool(const std::string&)> test_;
  std::map<std::string_view, bool> answers_;
};

Units chosen_units(const Estimate& estimate, const Selection& selection) {
  return find_units(estimate.contexts,
                    NameTest([&](const std::string& name) { return selection.names(name); }));
}

/// A unit without a weight counts in full.
std::vector<Totals> totals_in(const Estimate& estimate, const Units& units, const Weights& weights,
                              const Selection& selection) {
  const CallTree& tree = estimate.contexts;
  std::vector<double> shares(tree.size());
  for (const auto& [name, unit] : units)
    for (const ContextIndex index : unit.contexts)
      shares[index] = weights.contains(name) ? weights.at(name) : 1;
  NameTest is_ignored([&](const std::string& name) { return selection.ignores(name); });
  std::vector<Totals> totals(estimate.functions.size());
  for (ContextIndex index = 0; index < tree.size(); ++index) {
    const Context& context = tree[index];
    if (context.parent && shares[index] == 0) shares[index] = shares[*context.parent];
    if (!is_ignored(context))
      totals[context.function].add(context.own, shares[index]);
    else if (context.is_region)
      shares[index] = 0;
  }
  return totals;
}

Scope per_call(const Estimate& before, const Estimate& after, const Units& old_units,
               const Units& new_units, const Selection& selection) {
  Scope scope;
  double calls = 0;
  for (const auto& [name, old] : old_units) calls += std::max(old.calls, 1.0);
  Weights old_weights, new_weights;
  for (const auto& [name, old] : old_units) {
    scope.per_call_of.insert(name);
    old_weights[name] = 1 / calls;
    if (const auto now = new_units.find(name); now != new_units.end())
      new_weights[name] = std::max(old.calls, 1.0) / std::max(now->second.calls, 1.0) / calls;
    else
      scope.doubts.push_back(fmt::format("only the old run calls {}", name));
  }
  for (const auto& [name, now] : new_units)
    if (new_weights.try_emplace(name, 0).second)
      scope.doubts.push_back(fmt::format("only the new run calls {}", name));
  scope.before = totals_in(before, old_units, old_weights, selection);
  scope.after = totals_in(after, new_units, new_weights, selection);
  return scope;
}

Scope in_full(const Estimate& before, const Estimate& after, const Units& old_units,
              const Units& new_units, const Selection& selection) {
  return {totals_in(before, old_units, {}, selection), totals_in(after, new_units, {}, selection)};
}

/// The chosen code holds a benchmark's timing loop, so its total only says how long that ran. What
/// the loop calls can show a slowdown, but cannot show that an iteration makes no more such calls.
Scope inside_timing_loops(const Estimate& before, const Estimate& after, const Units& old_chosen,
                          const Units& new_chosen, const Selection& selection) {
  Units old_units = repeated_units(before.contexts, &old_chosen),
        new_units = repeated_units(after.contexts, &new_chosen);
  // The rest is the program's start, and the harness's own work.
  constexpr double least_share = 0.02;
  double cycles = 0;
  for (const auto& [name, unit] : old_chosen) cycles += unit.cycles;
  std::erase_if(old_units, [&](const auto& old) {
    const auto now = new_units.find(old.first);
    return now == new_units.end() || now->second.calls == old.second.calls ||
           old.second.cycles < least_share * cycles;
  });
  std::erase_if(new_units, [&](const auto& now) { return !old_units.contains(now.first); });
  Scope scope = (old_units.empty() ? in_full(before, after, old_chosen, new_chosen, selection)
                                   : per_call(before, after, old_units, new_units, selection));
  scope.shows_slowdowns = !old_units.empty();
  scope.doubts.emplace_back(
      "the benchmark chose its iterations by the clock, so the runs did different work; fix the "
      "iterations, or pass --symbol with the function or region that one iteration runs");
  return scope;
}

Scope scope_of_contexts(const Estimate& before, const Estimate& after, const Selection& selection) {
  const Units old_units = chosen_units(before, selection),
              new_units = chosen_units(after, selection);
  const bool is_adaptive = has_adaptive_harness(before, after);
  const auto reads_clock = [](const auto& unit) { return unit.second.clock_reads > 0; };
  if (is_adaptive && (selection.symbols.empty() || std::ranges::any_of(old_units, reads_clock)))
    return inside_timing_loops(before, after, old_units, new_units, selection);
  if (is_adaptive || selection.is_per_call) {
    Scope scope = per_call(before, after, old_units, new_units, selection);
    if (!selection.is_per_call)
      scope.notes.emplace_back(
          "The benchmark chose its iterations by the clock, so the comparison is per call.");
    return scope;
  }
  Scope scope = in_full(before, after, old_units, new_units, selection);
  if (const auto sign = sign_of_set_time(before.contexts, after.contexts)) {
    scope.doubts.push_back(*sign);
    scope.shows_slowdowns = true;
  }
  return scope;
}

/// Says which chosen functions have lost too many of their callees to a full tree of contexts.
void doubt_merged(const Estimate& estimate, const Selection& selection, Scope& scope) {
  constexpr double most_merged_share = 0.02;
  for (const auto& [name, unit] : chosen_units(estimate, selection)) {
    const std::string doubt = fmt::format(
        "the run has too many chains of calls to keep all those of {}; mark it as a region", name);
    if (unit.merged_calls > most_merged_share * unit.calls &&
        std::ranges::count(scope.doubts, doubt) == 0)
      scope.doubts.push_back(doubt);
  }
}

bool has_run(const std::string& pattern, const Estimate& estimate) {
  return std::ranges::any_of(estimate.functions,
                             [&](const FunctionEstimate& function) {
                               return function.code->calls > 0 &&
                                      flow::matches(pattern, function.name);
                             }) ||
         std::ranges::any_of(estimate.contexts, [&](const Context& context) {
           return context.is_region && flow::matches(pattern, context.name);
         });
}

/// The work of a function that only one version calls would read as a pure gain or loss.
std::vector<std::string> one_sided_symbols(const Estimate& before, const Estimate& after,
                                           const Selection& selection) {
  std::vector<std::string> doubts;
  for (const std::string& pattern : selection.symbols)
    if (const bool is_old = has_run(pattern, before); is_old != has_run(pattern, after))
      doubts.push_back(fmt::format("only the {} run calls {}; the compiler may have inlined it",
                                   is_old ? "old" : "new", pattern));
  return doubts;
}

/// Without contexts, a callee's cycles can only be shared among its callers by their calls.
std::vector<Totals> shared_totals(const Estimate& estimate, const Selection& selection,
                                  std::set<std::string>& per_call_of) {
  double calls = 0;
  for (const FunctionEstimate& function : estimate.functions) {
    if (!selection.is_per_call || !selection.names(function.name)) continue;
    calls += function.code->calls;
    per_call_of.insert(function.name);
  }
  const std::vector<double> shares = chosen_shares(estimate, selection);
  std::vector<Totals> totals(shares.size());
  for (FunctionIndex index = 0; index < shares.size(); ++index)
    totals[index].add(totals_of(&estimate.functions[index]), shares[index] / std::max(calls, 1.0));
  return totals;
}

Scope scope_of_counts(const Estimate& before, const Estimate& after, const Selection& selection) {
  Scope scope;
  scope.before = shared_totals(before, selection, scope.per_call_of);
  scope.after = shared_totals(after, selection, scope.per_call_of);
  if (before.has_counts() && after.has_counts() && !selection.symbols.empty())
    scope.notes.emplace_back(
        "These counts do not say who called what, so a callee's cycles are shared among its "
        "callers by their calls.");
  return scope;
}

}  // namespace

Scope find_scope(const Estimate& before, const Estimate& after, const Selection& selection) {
  Scope scope = before.has_events() && after.has_events()
                    ? scope_of_contexts(before, after, selection)
                    : scope_of_counts(before, after, selection);
  if (selection.symbols.empty() || !before.has_counts() || !after.has_counts()) return scope;
  if (auto doubts = one_sided_symbols(before, after, selection); !doubts.empty()) {
    scope.doubts = std::move(doubts);
    scope.shows_slowdowns = false;
  }
  doubt_merged(before, selection, scope);
  doubt_merged(after, selection, scope);
  return scope;
}

}  // namespace cyclecast::estimate
