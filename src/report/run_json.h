// What the JSON of `estimate` and that of `diff` share.
#pragma once

#include <cstdio>
#include <functional>

#include "estimate/estimate.h"
#include "support/json.h"

namespace cyclecast::report {

Json heading_json(const estimate::Estimate& estimate, const std::vector<std::string>& notes);
/// The cycles per call, or null.
Json cycles_json(const estimate::FunctionEstimate* function);
void add_place(const estimate::FunctionEstimate& function, flow::Place place, Json& json);

/// Each member's name starts with the prefix.
void add_parts(const std::string& prefix, const estimate::Cycles& cycles, Json& json);
void add_counts(const std::string& prefix, const estimate::EventCounts& counts, Json& json);
/// Without events the parts and counts are not known, and so left out.
void add_totals(const std::string& prefix, const estimate::Totals& totals, bool has_events,
                Json& json);

/// Prints the heading's members, and then a list with one item on each line.
void print_json_list(const Json& heading, const char* key, std::size_t count,
                     const std::function<std::string(std::size_t)>& item_text, std::FILE* out);

}  // namespace cyclecast::report
