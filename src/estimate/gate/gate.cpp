#include "estimate/gate/gate.h"

#include <fmt/core.h>

#include "estimate/calls.h"
#include "estimate/gate/doubts.h"

namespace cyclecast::estimate {
namespace {

double percent_more(double before, double after) {
  return before > 0 ? 100 * (after / before - 1) : 0;
}

RunChange run_change(const Scope& scope, std::span<const Change> changes,
                     const GateOptions& options) {
  RunChange run{.per_call_of = scope.per_call_of};
  double more_executions = 0;
  for (const Change& change : changes) {
    run.before.add(change.old_totals);
    run.after.add(change.new_totals);
    more_executions += change.more_executions;
  }
  const double old = run.before.with_kernel(), now = run.after.with_kernel();
  if (old > 0) run.executions_percent = 100 * more_executions / old;
  run.fails = options.limit && old > 0 && now > old * (1 + *options.limit / 100) &&
              now - old >= options.min_cycles.value_or(least_rise_of_call);
  return run;
}

/// Returns a clause on the part that makes up most of a rise, unless that is the core.
std::string main_cause(const RunChange& run) {
  const Cycles &old = run.before.parts, &now = run.after.parts;
  const double half = (run.after.with_kernel() - run.before.with_kernel()) / 2;
  if (now.memory - old.memory > half) return ", mostly in cache and TLB misses";
  if (now.kernel - old.kernel > half) return ", mostly in system calls and page faults";
  if (run.before.counts.mispredictions > 0 && now.mispredictions - old.mispredictions > half)
    return ", mostly in mispredictions";
  return "";
}

std::string ground_of(const RunChange& run, double limit) {
  const std::string subject = run.per_call_of.empty() ? "the total of cycles"
                                                      : fmt::format("the cycles per call of {}",
                                                                    first_few(run.per_call_of));
  if (run.fails)
    return fmt::format("{} rose by {:.1f}%, which is above {}%{}; instructions changed by {:+.1f}%",
                       subject, run.percent(), limit, main_cause(run), run.instruction_percent());
  return fmt::format("{} changed by {:+.1f}%, which is {}", subject, run.percent(),
                     run.percent() > limit ? "too few cycles to count"
                                           : fmt::format("within the limit of {}%", limit));
}

std::string ground_of_rises(const Verdict& verdict, double limit) {
  const std::size_t count = verdict.failed_rises;
  if (count == 0) return fmt::format("the code itself shows no rise in cost above {}%", limit);
  return fmt::format("the cost of {}, which is above {}%{}", rise_summary(verdict.rises.front()),
                     limit, count > 1 ? fmt::format("; so did that of {} more", count - 1) : "");
}

void decide(Verdict& verdict, const std::vector<std::string>& doubts, bool trusts_rise,
            std::optional<double> limit) {
  const bool fails = (verdict.run && verdict.run->fails) || verdict.failed_rises > 0;
  if (!doubts.empty() && !(fails && trusts_rise)) {
    verdict.outcome = Outcome::cannot_judge;
    verdict.grounds = doubts;
  } else if (limit) {
    verdict.outcome = fails ? Outcome::fails : Outcome::passes;
    if (verdict.run && verdict.run->fails == fails)
      verdict.grounds.push_back(ground_of(*verdict.run, *limit));
    if (!verdict.run || verdict.failed_rises > 0)
      verdict.grounds.push_back(ground_of_rises(verdict, *limit));
  }
}

}  // namespace

double RunChange::percent() const {
  return percent_more(before.with_kernel(), after.with_kernel());
}

double RunChange::instruction_percent() const {
  return percent_more(before.instructions, after.instructions);
}

const char* to_string(Outcome outcome) {
  constexpr std::array names = {"no limit", "passes", "fails", "cannot judge"};
  return names[static_cast<std::size_t>(outcome)];
}

Verdict judge(const Estimate& before, const Estimate& after, const Scope& scope,
              std::span<const Change> changes, const GateOptions& options) {
  const bool has_counts = before.has_counts() && after.has_counts();
  std::vector<Change> uncounted;
  for (const Change& change : changes)
    if (!has_counts || !change.function().code->is_counted()) uncounted.push_back(change);
  Verdict verdict{find_rises(before, after, uncounted, options.selection, options.min_cycles)};
  verdict.notes = scope.notes;
  if (has_counts) verdict.run = run_change(scope, changes, options);
  verdict.failed_rises = std::ranges::count_if(verdict.rises, [&](const Rise& rise) {
    return options.limit && rise.percent > *options.limit;
  });

  std::vector<std::string> doubts = doubts_about(before, after, options.selection);
  const bool is_empty = verdict.run
                            ? verdict.run->before.cycles == 0 || verdict.run->after.cycles == 0
                            : std::ranges::none_of(changes, &Change::is_comparable);
  if (is_empty && scope.doubts.empty())
    doubts.emplace_back("the two versions have no function in common, so nothing was checked");
  const bool trusts_rise = doubts.empty() && !is_empty && scope.shows_slowdowns;
  doubts.insert(doubts.end(), scope.doubts.begin(), scope.doubts.end());
  decide(verdict, doubts, trusts_rise, options.limit);
  return verdict;
}

}  // namespace cyclecast::estimate
