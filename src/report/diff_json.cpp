// The results of `diff` as JSON. docs/gate.md lists the members.
#include "report/diffs.h"
#include "report/regions.h"
#include "report/run_json.h"

namespace cyclecast::report {
namespace {

Json change_json(const estimate::Change& change, const Diff& diff) {
  const auto percent = [&](double share) {
    return change.is_comparable() && !change.is_unknown ? Json(rounded(share)) : Json();
  };
  Json json = {{"name", change.function().name},
               {"symbol", change.function().code->symbol},
               {"status", status_of(change)},
               {"old_cycles", cycles_json(change.before)},
               {"new_cycles", cycles_json(change.after)},
               {"change", percent(change.total())},
               {"cost_change", percent(change.cost)},
               {"frequency_change", percent(change.frequency)}};
  if (!diff.verdict.run || !change.function().code->is_counted()) return json;
  add_totals("old_", change.old_totals, diff.after.has_events(), json);
  add_totals("new_", change.new_totals, diff.after.has_events(), json);
  json["more_executions"] = rounded(change.more_executions);
  json["dearer_executions"] = rounded(change.costlier_executions);
  return json;
}

void add_verdict(const estimate::Verdict& verdict, bool has_events, Json& json) {
  json["outcome"] = to_string(verdict.outcome);
  json["grounds"] = verdict.grounds;
  if (const std::optional<estimate::RunChange>& run = verdict.run) {
    Json total = {{"change", rounded(run->percent())},
                  {"cost_change", rounded(run->percent() - run->executions_percent)},
                  {"frequency_change", rounded(run->executions_percent)},
                  {"instruction_change", rounded(run->instruction_percent())},
                  {"per_call_of", run->per_call_of},
                  {"fails", run->fails}};
    add_totals("old_", run->before, has_events, total);
    add_totals("new_", run->after, has_events, total);
    json["total"] = total;
  }
  json["rises"] = Json::array();
  for (const estimate::Rise& rise : verdict.rises) {
    const bool fails = json["rises"].size() < verdict.failed_rises;
    json["rises"].push_back({{"function", rise.function->name},
                             {"unit", rise.unit},
                             {"old_cycles", rounded(rise.old_cycles)},
                             {"new_cycles", rounded(rise.new_cycles)},
                             {"change", rounded(rise.percent)},
                             {"fails", fails}});
    add_place(*rise.function, rise.loop ? rise.loop->place : rise.function->code->place(),
              json["rises"].back());
  }
  json["warnings"] = verdict.warnings;
}

void add_recordings(const Diff& diff, Json& json) {
  json["old_exit_status"] = diff.before.run->exit_status;
  json["new_exit_status"] = diff.after.run->exit_status;
  json["regions"] = Json::array();
  for (const auto& [before, after] : region_changes(diff)) {
    json["regions"].push_back(
        {{"name", after.name}, {"old_entries", before.entries}, {"new_entries", after.entries}});
    add_totals("old_", before.totals, true, json["regions"].back());
    add_totals("new_", after.totals, true, json["regions"].back());
  }
}

Json diff_heading(const Diff& diff) {
  const bool has_events = diff.before.has_events() && diff.after.has_events();
  Json heading = heading_json(diff.after, diff_notes(diff));
  add_verdict(diff.verdict, has_events, heading);
  if (has_events) add_recordings(diff, heading);
  return heading;
}

}  // namespace

Json diff_json(const Diff& diff) {
  Json json = diff_heading(diff);
  Json& functions = json["functions"] = Json::array();
  for (const estimate::Change& change : diff.changes)
    functions.push_back(change_json(change, diff));
  return json;
}

void print_diff_json(const Diff& diff, std::FILE* out) {
  const auto change_text = [&](std::size_t i) {
    return json_text(change_json(diff.changes[i], diff));
  };
  print_json_list(diff_heading(diff), "functions", diff.changes.size(), change_text, out);
}

}  // namespace cyclecast::report
