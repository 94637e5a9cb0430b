// What has changed between two versions, as sentences and tables.
#include <fmt/format.h>

#include <cmath>

#include "estimate/calls.h"
#include "report/diffs.h"
#include "report/phrases.h"
#include "report/words.h"

namespace cyclecast::report {
namespace {

using estimate::Change;
using estimate::RunChange;

bool has_events(const Diff& diff) { return diff.before.has_events() && diff.after.has_events(); }

bool is_counted(const Change& change, const Diff& diff) {
  return diff.verdict.run && change.function().code->is_counted();
}

Row change_row(double before, double after, std::string name) {
  return {{amount_text(before), amount_text(after), change_text(before, after)}, std::move(name)};
}

Table totals_table(const RunChange& run, bool has_events) {
  Table table{run.per_call_of.empty() ? "Totals" : "Totals for one call",
              {"old", "new", "change", ""},
              {change_row(run.before.with_kernel(), run.after.with_kernel(), "cycles")},
              false};
  const auto add = [&](double before, double after, std::string name) {
    // A mean for one call may be so small that both sides would read 0.
    if (amount_text(std::max(before, after)) != "0")
      table.rows.push_back(change_row(before, after, std::move(name)));
  };
  if (has_events)
    for (const Part& part : cycle_parts)
      add(run.before.parts.*part.cycles, run.after.parts.*part.cycles,
          fmt::format("cycles: {}", part.name));
  add(run.before.instructions, run.after.instructions, "instructions");
  for (const estimate::CountName& name : estimate::count_names)
    add(run.before.counts.*name.count, run.after.counts.*name.count, name.label);
  return table;
}

Table region_changes_table(const Diff& diff) {
  Table table{"Regions, with their callees",
              {"old cycles", "new cycles", "change", "old entries", "new entries", "region"}};
  for (const auto& [before, after] : region_changes(diff)) {
    Row& row = table.rows.emplace_back(
        change_row(before.totals.with_kernel(), after.totals.with_kernel(), after.name));
    row.numbers.insert(row.numbers.end(), {grouped(before.entries), grouped(after.entries)});
  }
  return table;
}

/// Names the part that makes up most of the change, unless that is the core. A rise gets its
/// advice.
std::string cause_of(const Change& change, Table& table) {
  estimate::Cycles difference;
  const double sign = change.run_cycles() > 0 ? 1 : -1;
  difference.add(change.new_totals.parts, sign);
  difference.add(change.old_totals.parts, -sign);
  const Part& part = largest_part(difference);
  if (part.cycles == &estimate::Cycles::core ||
      difference.*part.cycles < std::abs(change.run_cycles()) / 2)
    return "";
  std::string cause = fmt::format(", mostly {}", part.name);
  if (sign > 0)
    for (const estimate::Advice& advice : advise(change.function()))
      if (advice.part == part.name) cause += table.footnote(advice_text(advice));
  return cause;
}

Table counted_changes(const Diff& diff) {
  constexpr std::size_t most_listed = 20;
  const RunChange& run = *diff.verdict.run;
  Table table{
      "Functions, without their callees; changes are in percent of the old total",
      {"old cycles", "new cycles", "change", "executions", "cost", "instructions", "function"}};
  const auto share = [&](double cycles) {
    return signed_percent(percent_of(cycles, run.before.with_kernel()));
  };
  for (const Change& change : diff.changes) {
    if (table.rows.size() == most_listed) break;
    if (!is_counted(change, diff) || !is_listed(change, diff)) continue;
    const estimate::Totals &old = change.old_totals, &now = change.new_totals;
    std::string remark =
        change.before && change.after ? "" : fmt::format(" ({})", status_of(change));
    if (has_events(diff)) remark += cause_of(change, table);
    table.rows.push_back(
        {{amount_text(old.with_kernel()), amount_text(now.with_kernel()),
          share(change.run_cycles()), share(change.more_executions),
          share(change.costlier_executions),
          signed_percent(percent_of(now.instructions - old.instructions, run.before.instructions))},
         change.function().name,
         remark,
         {&change.function()}});
  }
  return table;
}

Table guessed_changes(const Diff& diff) {
  Table table{"Cycles per call, at guessed frequencies that the gate does not use",
              {"old cycles", "new cycles", "change", "of cost", "frequency", "function"}};
  for (const Change& change : diff.changes) {
    if (is_counted(change, diff) || !is_listed(change, diff)) continue;
    Row& row = table.rows.emplace_back(Row{{cycles_cell(change.before), cycles_cell(change.after)},
                                           change.function().name,
                                           fmt::format(" ({})", status_of(change)),
                                           {&change.function()}});
    for (const double percent : {change.total(), change.cost, change.frequency})
      row.numbers.push_back(change.is_comparable() && !change.is_unknown ? signed_percent(percent)
                                                                         : "");
  }
  return table;
}

Table rises_table(const Diff& diff) {
  Table table{"Rises in cost that the code itself shows",
              {"old cycles", "new cycles", "change", "code"}};
  for (const estimate::Rise& rise : diff.verdict.rises)
    table.rows.push_back(
        {{grouped(rise.old_cycles, 2), grouped(rise.new_cycles, 2), signed_percent(rise.percent)},
         (rise.loop ? rise.loop->name + " in " : "") + rise.function->name,
         fmt::format(", {}", rise.unit),
         {rise.function}});
  return table;
}

void add_counted(const Diff& diff, Summary& summary) {
  const RunChange& run = *diff.verdict.run;
  summary.sentences.push_back(fmt::format(
      "The cycles{} change by {}: by {} from the number of executions, and by {} from their cost.",
      run.per_call_of.empty() ? "" : " per call of " + estimate::first_few(run.per_call_of),
      signed_percent(run.percent()), signed_percent(run.executions_percent),
      signed_percent(run.percent() - run.executions_percent)));
  summary.add(totals_table(run, has_events(diff)));
  summary.add(region_changes_table(diff));
  summary.add(counted_changes(diff));
}

void add_guessed(const Diff& diff, Summary& summary) {
  const std::size_t count = std::ranges::count_if(
      diff.changes, [&](const Change& change) { return !is_counted(change, diff); });
  if (count == 0) return;
  Table changes = guessed_changes(diff);
  summary.sentences.push_back(fmt::format(
      "{} of {} functions are unchanged.{}", grouped(count - changes.rows.size()), grouped(count),
      diff.verdict.rises.empty() ? " The code itself shows no rise in cost." : ""));
  summary.add(rises_table(diff));
  summary.add(std::move(changes));
}

}  // namespace

const char* status_of(const Change& change) {
  if (!change.before) return "added";
  if (!change.after) return "removed";
  if (!change.is_comparable()) return "not estimated";
  if (change.is_unknown) return "unknown";
  if (change.run_cycles() != 0) return change.run_cycles() > 0 ? "slower" : "faster";
  if (change.cost == 0 && change.frequency == 0) return "unchanged";
  return change.total() > 0 ? "slower" : "faster";
}

bool is_listed(const Change& change, const Diff& diff) {
  if (!is_counted(change, diff)) return status_of(change) != std::string_view("unchanged");
  return percent_of(std::abs(change.run_cycles()), diff.verdict.run->before.with_kernel()) >=
         least_percent;
}

std::vector<std::string> diff_notes(const Diff& diff) {
  std::set<std::string> notes(diff.verdict.notes.begin(), diff.verdict.notes.end());
  for (const estimate::Estimate* version : {&diff.before, &diff.after})
    notes.insert(version->notes.begin(), version->notes.end());
  // If the statuses differ, the verdict says so.
  if (const recording::Recording *old = diff.before.run, *now = diff.after.run;
      old && now && old->exit_status != 0 && old->exit_status == now->exit_status)
    notes.insert(fmt::format("Both runs exited with status {}.", now->exit_status));
  return {notes.begin(), notes.end()};
}

std::vector<RegionChange> region_changes(const Diff& diff) {
  std::vector<RegionChange> changes;
  for (const estimate::NamedRegion& region : named_regions(diff.after.contexts))
    changes.push_back({{region.name}, region});
  for (const estimate::NamedRegion& region : named_regions(diff.before.contexts)) {
    const auto same = std::ranges::find(changes, region.name,
                                        [](const RegionChange& one) { return one.after.name; });
    if (same == changes.end())
      changes.push_back({region, {region.name}});
    else
      same->before = region;
  }
  return changes;
}

std::string verdict_sentence(estimate::Outcome outcome, const std::string& ground) {
  return fmt::format("{}: {}.", capitalized(to_string(outcome)), ground);
}

Summary summary_of(const Diff& diff) {
  Summary summary{estimate_basis(diff.after)};
  if (const std::string old = frequency_source(diff.before); old != frequency_source(diff.after))
    summary.basis += fmt::format(" The old frequencies are from {}.", old);
  for (const std::string& ground : diff.verdict.grounds)
    summary.sentences.push_back(verdict_sentence(diff.verdict.outcome, ground));
  std::ranges::move(diff_notes(diff), std::back_inserter(summary.sentences));
  if (diff.verdict.run) add_counted(diff, summary);
  add_guessed(diff, summary);
  return summary;
}

}  // namespace cyclecast::report
