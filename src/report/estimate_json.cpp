// The results of `estimate` and `diff` as JSON. docs/estimate.md lists the members.
#include "report/estimates.h"
#include "report/regions.h"

namespace cyclecast::report {
namespace {

using estimate::FunctionEstimate;

void add_place(const FunctionEstimate& function, flow::Place place, Json& json) {
  if (place.line == 0) return;
  json["file"] = function.module->source_files[place.file];
  json["line"] = place.line;
}

void add_totals(const std::string& prefix, const estimate::Totals& totals, Json& json) {
  json[prefix + "total_cycles"] = rounded(totals.cycles);
  json[prefix + "instructions"] = std::llround(totals.instructions);
}

Json loop_json(const estimate::LoopEstimate& loop) {
  const FunctionEstimate& function = *loop.function;
  Json json = {{"address", loop.address()},
               {"depth", loop.code().depth},
               {"cycles", rounded(loop.cycles())},
               {"cycles_per_iteration", rounded(loop.cycles_per_iteration())},
               {"bottleneck", to_string(loop.cost().bottleneck)},
               {"trips", rounded(loop.trips().count)},
               {"trip_source", to_string(loop.trips().source)},
               {"copies", loop.code().metadata.copies},
               {"vector_width", loop.code().metadata.vector_width}};
  if (!loop.formula().empty()) json["formula"] = loop.formula();
  if (function.code->is_counted())
    json["total_cycles"] = rounded(function.code->calls * loop.cycles());
  add_place(function, loop.code().place, json);
  return json;
}

Json cycles_json(const FunctionEstimate* function) {
  return function && function->error.empty() ? Json(rounded(function->cycles())) : Json();
}

Json function_json(const FunctionEstimate& function) {
  Json json = {{"name", function.name},
               {"cycles", cycles_json(&function)},
               {"symbol", function.code->symbol}};
  add_place(function, function.code->place(), json);
  json["frequencies"] = estimate::to_string(function.code->count_source);
  if (function.code->is_recorded()) json["object"] = function.code->object;
  if (function.code->is_counted()) {
    json["calls"] = function.code->calls;
    add_totals("", estimate::totals_of(&function), json);
  }
  if (!function.error.empty()) {
    json["error"] = function.error;
    return json;
  }
  json["self_cycles"] = rounded(function.self_cycles());
  json["is_guess"] = function.is_guess();
  if (!function.formulas.function.empty()) json["formula"] = function.formulas.function;
  json["misprediction_cycles"] =
      rounded(std::min(function.own.sum.mispredictions, function.self_cycles()));
  json["unbounded"] = std::ranges::count(function.trips, estimate::TripSource::endless,
                                         &estimate::Trips::source) > 0;
  json["loops"] = json["lines"] = Json::array();
  for (const estimate::LoopEstimate& loop : function.loops())
    json["loops"].push_back(loop_json(loop));
  for (const auto& [place, cycles] : function.lines()) {
    json["lines"].push_back({{"cycles", rounded(cycles)}});
    add_place(function, place, json["lines"].back());
  }
  json["notes"] = function.notes;
  return json;
}

void add_run(const estimate::Run& run, Json& json) {
  add_totals("", run.totals, json);
  json["loops"] = json["lines"] = Json::array();
  for (const estimate::HotLoop& hot : run.loops) {
    json["loops"].push_back({{"function", hot.loop.function->name},
                             {"address", hot.loop.address()},
                             {"total_cycles", rounded(hot.cycles)},
                             {"iterations", std::llround(hot.iterations)},
                             {"bottleneck", to_string(hot.loop.cost().own_bottleneck)}});
    add_place(*hot.loop.function, hot.loop.code().place, json["loops"].back());
  }
  for (const estimate::HotLine& hot : run.lines) {
    json["lines"].push_back(
        {{"function", hot.function->name}, {"total_cycles", rounded(hot.cycles)}});
    add_place(*hot.function, hot.place, json["lines"].back());
  }
}

Json change_json(const estimate::Change& change, bool has_counts) {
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
  if (!has_counts || !change.function().code->is_counted()) return json;
  add_totals("old_", change.old_totals, json);
  add_totals("new_", change.new_totals, json);
  json["more_executions"] = rounded(change.more_executions);
  json["dearer_executions"] = rounded(change.costlier_executions);
  return json;
}

void add_verdict(const estimate::Verdict& verdict, Json& json) {
  if (const std::optional<estimate::RunChange>& run = verdict.run) {
    Json total = {{"change", rounded(run->percent())},
                  {"cost_change", rounded(run->percent() - run->executions_percent)},
                  {"frequency_change", rounded(run->executions_percent)},
                  {"instruction_change", rounded(run->instruction_percent())},
                  {"fails", run->fails}};
    add_totals("old_", run->before, total);
    add_totals("new_", run->after, total);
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

Json heading_of(const estimate::Estimate& estimate, const std::vector<std::string>& notes) {
  return {{"cpu", estimate.model.cpu()},
          {"source", estimate.model.source()},
          {"frequencies", estimate::frequency_source(estimate)},
          {"notes", notes}};
}

/// Prints the heading's members, and then one function on each line.
template <class Items, class ToJson>
void print_list(const Json& heading, const Items& items, ToJson to_json, std::FILE* out) {
  std::string opening = json_text(heading);
  opening.pop_back();
  fmt::print(out, R"({},"functions":[)", opening);
  const char* separator = "\n";
  for (const auto& item : items)
    fmt::print(out, "{}{}", std::exchange(separator, ",\n"), json_text(to_json(item)));
  fmt::print(out, "\n]}}\n");
}

}  // namespace

void print_estimate_json(const Ranking& ranking, std::FILE* out) {
  Json heading = heading_of(ranking.estimate, ranking.estimate.notes);
  if (ranking.run) add_run(*ranking.run, heading);
  print_list(
      heading, ranking.functions, [](const FunctionEstimate* one) { return function_json(*one); },
      out);
}

void print_diff_json(const Diff& diff, std::FILE* out) {
  Json heading = heading_of(diff.after, diff_notes(diff));
  add_verdict(diff.verdict, heading);
  const auto to_json = [&](const estimate::Change& change) {
    return change_json(change, diff.verdict.run.has_value());
  };
  print_list(heading, diff.changes, to_json, out);
}

}  // namespace cyclecast::report
