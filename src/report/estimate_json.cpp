// The results of `estimate` as JSON. docs/estimate.md lists the members.
#include <ranges>

#include "report/callers.h"
#include "report/estimates.h"
#include "report/phrases.h"
#include "report/regions.h"
#include "report/run_json.h"

namespace cyclecast::report {
namespace {

using estimate::FunctionEstimate;

Json advice_json(const std::vector<estimate::Advice>& all) {
  Json list = Json::array();
  for (const auto& [part, share, text] : all)
    list.push_back({{"part", part}, {"share", rounded(share)}, {"text", text}});
  return list;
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

Json function_json(const FunctionEstimate& function, const Neighbours& neighbours) {
  Json json = {{"name", function.name},
               {"cycles", cycles_json(&function)},
               {"symbol", function.code->symbol}};
  add_place(function, function.code->place(), json);
  json["frequencies"] = estimate::to_string(function.code->count_source);
  if (function.code->is_recorded()) json["object"] = function.code->object;
  if (function.code->is_counted()) {
    json["calls"] = function.code->calls;
    add_totals("", estimate::totals_of(&function), false, json);
  }
  if (function.events) {
    // A function's `misprediction_cycles` are those of one call, and so are its other parts.
    add_parts("", function.own.sum, json);
    add_counts("", estimate::totals_of(&function).counts, json);
    json["advice"] = advice_json(advise(function));
    json["callers"] = Json::array();
    for (const auto& [caller, count, cycles] : neighbours.callers)
      json["callers"].push_back(
          {{"name", caller->name}, {"calls", count}, {"total_cycles", rounded(cycles)}});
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

void add_run(const estimate::Run& run, bool has_events, Json& json) {
  add_totals("", run.totals, has_events, json);
  if (has_events) json["advice"] = advice_json(run.advice);
  json["loops"] = json["lines"] = Json::array();
  for (const estimate::HotLoop& hot : run.loops) {
    json["loops"].push_back({{"function", hot.loop.function->name},
                             {"address", hot.loop.address()},
                             {"total_cycles", rounded(hot.cycles)},
                             {"iterations", std::llround(hot.iterations)},
                             {"bottleneck", to_string(hot.loop.cost().own_bottleneck)}});
    add_place(*hot.loop.function, hot.loop.code().place, json["loops"].back());
    if (!has_events) continue;
    add_parts("", hot.parts, json["loops"].back());
    add_counts("", hot.counts, json["loops"].back());
    json["loops"].back()["advice"] = advice_json(advise(hot.loop));
  }
  for (const estimate::HotLine& hot : run.lines) {
    json["lines"].push_back(
        {{"function", hot.function->name}, {"total_cycles", rounded(hot.cycles)}});
    add_place(*hot.function, hot.place, json["lines"].back());
  }
}

void add_recording(const estimate::Estimate& estimate, Json& json) {
  json["exit_status"] = estimate.run->exit_status;
  json["gaps"] = estimate.run->gaps;
  json["regions"] = Json::array();
  for (const auto& [name, entries, totals] : named_regions(estimate.contexts)) {
    json["regions"].push_back({{"name", name}, {"entries", entries}});
    add_totals("", totals, true, json["regions"].back());
  }
}

Json shares_json(const std::vector<estimate::Shares>& all) {
  constexpr std::size_t most_listed = 100;
  const auto share = [](double value) { return std::round(value * 1e6) / 1e6; };
  Json list = Json::array();
  for (const estimate::Shares& shares : all | std::views::take(most_listed)) {
    list.push_back({{"function", shares.function ? shares.function->name : shares.unrecorded},
                    {"is_recorded", shares.function != nullptr},
                    {"measured", share(shares.measured)},
                    {"predicted", share(shares.predicted)},
                    {"is_significant", shares.is_significant}});
    if (!shares.loop) continue;
    const estimate::LoopEstimate loop{shares.function, *shares.loop};
    list.back()["address"] = loop.address();
    add_place(*shares.function, loop.code().place, list.back());
  }
  return list;
}

Json measured_json(const estimate::Measured& measured) {
  Json json = {{"samples", measured.samples}, {"agreement", rounded(measured.agreement)}};
  if (measured.cycles) json["cycles"] = *measured.cycles;
  if (measured.seconds) json["seconds"] = *measured.seconds;
  json["functions"] = shares_json(measured.functions);
  json["loops"] = shares_json(measured.loops);
  return json;
}

}  // namespace

void print_estimate_json(const Ranking& ranking, std::FILE* out) {
  const estimate::Estimate& estimate = ranking.estimate;
  Json heading = heading_json(estimate, estimate.notes);
  if (ranking.run) add_run(*ranking.run, estimate.has_events(), heading);
  if (estimate.has_events()) add_recording(estimate, heading);
  if (ranking.measured) heading["measured"] = measured_json(*ranking.measured);
  const std::vector<Neighbours> neighbours = neighbours_in(estimate);
  const auto function_text = [&](std::size_t i) {
    const FunctionEstimate& function = *ranking.functions[i];
    return json_text(function_json(function, neighbours[estimate.index_of(function)]));
  };
  print_json_list(heading, "functions", ranking.functions.size(), function_text, out);
}

}  // namespace cyclecast::report
