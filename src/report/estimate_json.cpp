#include "report/estimates.h"
#include "report/regions.h"

namespace cyclecast::report {
namespace {

using estimate::Function;

void add_place(const Function& function, input::Place place, Json& json) {
  if (place.line == 0) return;
  json["file"] = function.source_file(place);
  json["line"] = place.line;
}

Json loop_json(const Function& function, const estimate::Loop& loop) {
  Json json = {{"address", function.blocks()[loop.header].address},
               {"depth", loop.depth},
               {"cycles", rounded(loop.cycles)},
               {"cycles_per_iteration", rounded(function.cycles_per_iteration(loop))},
               {"bottleneck", to_string(loop.bottleneck)},
               {"trips", rounded(loop.trips)},
               {"trip_source", to_string(loop.trip_source)},
               {"copies", loop.place.copies}};
  add_place(function, loop.place, json);
  return json;
}

Json cycles_json(const Function* function) {
  return function && function->error.empty() ? Json(rounded(function->cycles)) : Json();
}

Json function_json(const Function& function) {
  Json json = {{"name", function.name},
               {"cycles", cycles_json(&function)},
               {"symbol", function.code->symbol}};
  add_place(function, function.place(), json);
  if (!function.error.empty()) {
    json["error"] = function.error;
    return json;
  }
  json["self_cycles"] = rounded(function.self_cycles);
  json["misprediction_cycles"] = rounded(function.misprediction_cycles);
  json["unbounded"] = std::ranges::count(function.loops, estimate::TripSource::endless,
                                         &estimate::Loop::trip_source) > 0;
  json["loops"] = json["lines"] = Json::array();
  for (const estimate::Loop* loop : estimate::loops_by_cycles(function))
    json["loops"].push_back(loop_json(function, *loop));
  for (const auto& [place, cycles] : estimate::cycles_by_line(function)) {
    json["lines"].push_back({{"cycles", rounded(cycles)}});
    add_place(function, place, json["lines"].back());
  }
  json["notes"] = function.notes;
  return json;
}

Json change_json(const estimate::Change& change) {
  const auto percent = [&](double share) {
    return change.is_comparable() ? Json(rounded(share)) : Json();
  };
  return {{"name", change.function().name},
          {"symbol", change.function().code->symbol},
          {"status", status_of(change)},
          {"old_cycles", cycles_json(change.before)},
          {"new_cycles", cycles_json(change.after)},
          {"change", percent(change.total())},
          {"cost_change", percent(change.cost)},
          {"frequency_change", percent(change.frequency)}};
}

/// A function a line.
template <class Items, class ToJson>
void print_list(const estimate::Estimate& estimate, const Items& items, ToJson to_json,
                std::FILE* out) {
  fmt::print(out, R"({{"cpu":{},"source":{},"frequencies":{},"functions":[)",
             json_text(estimate.model.cpu()), json_text(estimate.model.source()),
             json_text(estimate::frequency_source(estimate)));
  const char* separator = "\n";
  for (const auto& item : items)
    fmt::print(out, "{}{}", std::exchange(separator, ",\n"), json_text(to_json(item)));
  fmt::print(out, "\n]}}\n");
}

}  // namespace

void print_estimate_json(const estimate::Estimate& estimate, Functions functions, std::FILE* out) {
  print_list(estimate, functions, [](const Function* each) { return function_json(*each); }, out);
}

void print_diff_json(const Diff& diff, std::FILE* out) {
  print_list(diff.after, diff.changes, change_json, out);
}

}  // namespace cyclecast::report
