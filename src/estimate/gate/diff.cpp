// Cycles are a number of executions times the cost of each. When both change, each gets its share
// of the change in the logarithm, so that the two parts add up:
//
//   old: 100 iterations × 4 cycles     The 1,200 more cycles are 600 from more executions,
//   new: 200 iterations × 8 cycles     and 600 from their cost.
#include "estimate/gate/diff.h"

#include <cmath>

#include "estimate/calls.h"
#include "estimate/run.h"

namespace cyclecast::estimate {
namespace {

/// In percent, to a hundredth: what is smaller is rounding.
double share_of(double cycles, const FunctionEstimate& before) {
  return before.cycles() > 0 ? std::round(100 * 100 * cycles / before.cycles()) / 100 + 0.0 : 0;
}

/// Returns how often one call starts a pass: the call itself, or an iteration of the source. A
/// constant trip count belongs to the code, and so to the cost.
double executions_per_call(const FunctionEstimate& function) {
  double executions = 1;
  for (const LoopEstimate& loop : function.loops())
    if (loop.trips().source != TripSource::constant)
      executions += (loop.iterations() - loop.entries()) * loop.code().metadata.copies;
  return executions;
}

/// A product of a count and a price has changed. Returns the part that is due to the count, which
/// is its share of the change in the logarithm.
double due_to_count(double old_product, double new_product, double count_ratio) {
  if (old_product <= 0 || new_product <= 0) return new_product - old_product;
  constexpr double no_growth = 1e-9;
  const double growth = std::log(new_product / old_product);
  const double mean =
      std::abs(growth) < no_growth ? old_product : (new_product - old_product) / growth;
  return mean * std::log(count_ratio);
}

void split_run_cycles(Change& change) {
  const double old_cycles = change.old_totals.with_kernel(),
               new_cycles = change.new_totals.with_kernel();
  const auto executions = [](const FunctionEstimate* function, const Totals& in_scope) {
    if (in_scope.instructions == 0) return 1.0;
    return executions_per_call(*function) * in_scope.instructions / function->instruction_count();
  };
  change.more_executions = due_to_count(
      old_cycles, new_cycles,
      executions(change.after, change.new_totals) / executions(change.before, change.old_totals));
  change.costlier_executions = new_cycles - old_cycles - change.more_executions;
}

std::set<std::string> unknown_callees(const FunctionEstimate& function, const Estimate& estimate) {
  std::set<std::string> names;
  for (const Call& call : function.calls)
    names.insert(unknown_callee(call, function, estimate.functions));
  names.erase("");
  return names;
}

std::ptrdiff_t guessed_loops(const FunctionEstimate& function) {
  return std::ranges::count_if(function.loops(), [](const LoopEstimate& loop) {
    return loop.trips().source == TripSource::assumed && loop.code().wider_copies == 0;
  });
}

void find_unknowns(Change& change, const Estimate& before, const Estimate& after) {
  const std::set<std::string> old = unknown_callees(*change.before, before),
                              now = unknown_callees(*change.after, after);
  std::ranges::set_difference(
      now, old, std::inserter(change.new_unknown_callees, change.new_unknown_callees.end()));
  change.is_unknown =
      change.total() > 0 ? !std::ranges::includes(now, old) : !change.new_unknown_callees.empty();
  change.is_unknown |= guessed_loops(*change.before) != guessed_loops(*change.after);
}

}  // namespace

std::vector<Change> compare(const Estimate& before, const Estimate& after, const Scope& scope) {
  const std::vector<Counterparts> pairs = match_functions(before, after);
  const bool has_counts = before.has_counts() && after.has_counts();
  std::vector<Change> changes;
  for (const Counterparts& pair : pairs) {
    Change& change = changes.emplace_back(Change{pair});
    if (has_counts) {
      if (pair.before) change.old_totals = scope.before[before.index_of(*pair.before)];
      if (pair.after) change.new_totals = scope.after[after.index_of(*pair.after)];
      split_run_cycles(change);
    }
    if (!change.is_comparable()) continue;
    const FunctionEstimate &old = *change.before, &now = *change.after;
    const double due_to_frequency = due_to_count(
        old.cycles(), now.cycles(), executions_per_call(now) / executions_per_call(old));
    change.cost = share_of(now.cycles() - old.cycles() - due_to_frequency, old);
    change.frequency = share_of(due_to_frequency, old);
    if (!now.code->is_counted()) find_unknowns(change, before, after);
  }
  std::ranges::stable_sort(changes, std::greater(), [](const Change& change) {
    return std::pair(std::abs(change.run_cycles()),
                     change.is_comparable() ? std::abs(change.total()) : -1);
  });
  return changes;
}

}  // namespace cyclecast::estimate
