// Expected cycles per call: block frequencies times block costs. docs/estimate.md has the method.
#pragma once

#include "estimate/events/call_tree.h"

namespace cyclecast::estimate {

struct Estimate {
  Model model;
  std::vector<FunctionEstimate> functions;  ///< They point into the build, and are in its order.
  std::vector<flow::Component> callees_first;
  std::vector<std::string> notes;             ///< These are sentences about the whole build.
  const recording::Recording* run = nullptr;  ///< The build's, if it is a recording.
  CallTree contexts;                          ///< It is empty without events.

  /// Whether a recording has counted misses, mispredictions, the kernel's work and callers.
  bool has_events() const { return !contexts.empty(); }
  /// Whether a profile or a recording has counted any calls.
  bool has_counts() const;
  bool is_recorded() const { return !functions.empty() && functions.front().code->is_recorded(); }
  FunctionIndex index_of(const FunctionEstimate& function) const {
    return &function - functions.data();
  }
};

/// The build and the trip counts must outlive the result. Addresses count only in a linked file
/// without counts, and only if `layout` allows it.
Estimate estimate(const Build& build, const Model& model, std::span<const TripCount> given = {},
                  Layout layout = Layout::addresses);

/// Lists each function once, however many files have the same copy of it. The costliest comes
/// first: by the cycles of all its calls where they were counted, and else by those of one call.
std::vector<const FunctionEstimate*> distinct_functions(const Estimate& estimate);

struct ExplainedLoop {
  LoopEstimate loop;
  Explanation explanation;
};

/// Explains the hot path of the function's costliest innermost loop, if the model can.
std::optional<ExplainedLoop> explain_hottest_loop(const FunctionEstimate& function,
                                                  PathCoster& coster);

/// Returns a phrase such as "a real profile".
const char* to_string(flow::CountSource source);
/// Joins those phrases for all of the functions.
std::string frequency_source(const Estimate& estimate);

}  // namespace cyclecast::estimate
