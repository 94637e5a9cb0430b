#include "report/run_json.h"

#include "report/phrases.h"
#include "report/regions.h"

namespace cyclecast::report {

Json heading_json(const estimate::Estimate& estimate, const std::vector<std::string>& notes) {
  return {{"cpu", estimate.model.cpu()},
          {"source", estimate.model.source()},
          {"frequencies", estimate::frequency_source(estimate)},
          {"has_events", estimate.has_events()},
          {"notes", notes}};
}

Json cycles_json(const estimate::FunctionEstimate* function) {
  return function && function->error.empty() ? Json(rounded(function->cycles())) : Json();
}

void add_place(const estimate::FunctionEstimate& function, flow::Place place, Json& json) {
  if (place.line == 0) return;
  json["file"] = function.module->source_files[place.file];
  json["line"] = place.line;
}

void add_parts(const std::string& prefix, const estimate::Cycles& cycles, Json& json) {
  for (const Part& part : cycle_parts) json[prefix + part.key] = rounded(cycles.*part.cycles);
}

void add_counts(const std::string& prefix, const estimate::EventCounts& counts, Json& json) {
  for (const estimate::CountName& name : estimate::count_names)
    json[prefix + name.key] = rounded(counts.*name.count);
}

void add_totals(const std::string& prefix, const estimate::Totals& totals, bool has_events,
                Json& json) {
  json[prefix + "total_cycles"] = rounded(totals.cycles);
  json[prefix + "instructions"] = std::llround(totals.instructions);
  if (!has_events) return;
  add_parts(prefix, totals.parts, json);
  add_counts(prefix, totals.counts, json);
}

void print_json_list(const Json& heading, const char* key, std::size_t count,
                     const std::function<std::string(std::size_t)>& item_text, std::FILE* out) {
  std::string opening = json_text(heading);
  opening.pop_back();
  fmt::print(out, R"({},"{}":[)", opening, key);
  for (std::size_t i = 0; i < count; ++i)
    fmt::print(out, "{}\n{}", i == 0 ? "" : ",", item_text(i));
  fmt::print(out, "\n]}}\n");
}

}  // namespace cyclecast::report
