// What `predict` prints, as text or as JSON.
#pragma once

#include <cstdio>

#include "cost/model/cost_model.h"
#include "estimate/regions/regions.h"

namespace cyclecast::report {

using estimate::Answer;

struct Predictions {
  std::vector<Model> models;
  std::vector<estimate::PredictedRegion> regions;
  std::string profile_unit;  ///< If the regions have shares, they are shares of these.
  std::vector<std::string> profile_events;  ///< These are perf's names for what it sampled.
  bool shows_explanations = false;  ///< If not, an explanation is there only for its timeline.
  bool loads_hit = true;            ///< The user has given no other latency for loads.
  /// A large library is printed in parts, none empty. The first has the heading, the last the end.
  bool is_first = true;
  bool is_last = true;
};

/// Returns a phrase such as "shipped from measurements, checked against timed loops".
inline std::string source_and_check(const cost::Identity& identity) {
  return identity.check.empty() ? identity.source
                                : identity.source + ", " + std::string(identity.check);
}

/// Returns a title such as "skylake (calibrated here)".
inline std::string model_title(const Model& model) {
  return model.cpu() + " (" + source_and_check(cost::ModelAccess::costs(model).identity) + ")";
}

/// Says which of the two ways of costing a block gave an answer.
constexpr const char* method_name(bool is_simulated) {
  return is_simulated ? "simulator" : "fast model";
}

void print_text(const Predictions& predictions, std::FILE* out);
/// Prints what holds for all the regions.
void print_footnotes(const Predictions& predictions, std::FILE* out);
/// Says which options would choose among that many regions.
void print_how_to_narrow(std::size_t regions, bool has_profile, std::FILE* out);
void print_json(const Predictions& predictions, std::FILE* out);

}  // namespace cyclecast::report
