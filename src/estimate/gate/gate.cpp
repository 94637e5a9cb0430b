#include "estimate/gate/gate.h"

namespace cyclecast::estimate {
namespace {

double percent_more(double before, double after) {
  return before > 0 ? 100 * (after / before - 1) : 0;
}

RunChange run_change(const Estimate& before, const Estimate& after, std::span<const Change> changes,
                     const GateOptions& options) {
  RunChange run;
  const std::vector<double> old_shares = chosen_shares(before, options.selection),
                            new_shares = chosen_shares(after, options.selection);
  double more_executions = 0;
  for (const Change& change : changes) {
    const double old_share = change.before ? old_shares[before.index_of(*change.before)] : 0,
                 new_share = change.after ? new_shares[after.index_of(*change.after)] : 0;
    const Totals old = totals_of(change.before), now = totals_of(change.after);
    run.before.add(old, old_share);
    run.after.add(now, new_share);
    more_executions += new_share * change.more_executions + (new_share - old_share) * old.cycles;
  }
  if (run.before.cycles > 0) run.executions_percent = 100 * more_executions / run.before.cycles;
  run.fails =
      options.limit && run.after.cycles > run.before.cycles * (1 + *options.limit / 100) &&
      run.after.cycles - run.before.cycles >= options.min_cycles.value_or(least_rise_of_call);
  return run;
}

}  // namespace

double RunChange::percent() const { return percent_more(before.cycles, after.cycles); }

double RunChange::instruction_percent() const {
  return percent_more(before.instructions, after.instructions);
}

Verdict judge(const Estimate& before, const Estimate& after, std::span<const Change> changes,
              const GateOptions& options) {
  const bool has_counts = before.has_counts() && after.has_counts();
  std::vector<Change> uncounted;
  for (const Change& change : changes)
    if (!has_counts || !change.function().code->is_counted()) uncounted.push_back(change);
  Verdict verdict{find_rises(before, after, uncounted, options.selection, options.min_cycles)};
  if (has_counts) verdict.run = run_change(before, after, changes, options);
  verdict.failed_rises = std::ranges::count_if(verdict.rises, [&](const Rise& rise) {
    return options.limit && rise.percent > *options.limit;
  });
  return verdict;
}

}  // namespace cyclecast::estimate
