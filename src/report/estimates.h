// What `estimate` and `diff` print.
#pragma once

#include <cstdio>

#include "estimate/gate/gate.h"

namespace cyclecast::report {

using estimate::Functions;

/// What `estimate` has found.
struct Ranking {
  const estimate::Estimate& estimate;
  std::vector<const estimate::FunctionEstimate*> functions;
  std::optional<estimate::Run> run;  ///< It is set if there are counts.
  bool is_narrowed = false;          ///< The user has chosen the functions, or their number.
  /// A page shows these, for the first functions.
  std::vector<std::optional<estimate::ExplainedLoop>> hottest_loops;
};

/// Names the CPU, the model's source and the frequencies' source.
std::string estimate_basis(const estimate::Estimate& estimate);
/// An example is "loop at a.c:12: 4.00 cycles per iteration, bottleneck: ports, 20 trips
/// (assumed)".
std::string loop_summary(const estimate::LoopEstimate& loop);
/// Returns the cycles per call, or "-" if there are none.
std::string cycles_cell(const estimate::FunctionEstimate* function);
/// Returns " (a guess)" if the function's cycles per call are one, and else "".
const char* guess_label(const estimate::FunctionEstimate& function);
/// Returns `part` of `whole` in percent, and 0 of nothing.
double percent_of(double part, double whole);

void print_estimate(const Ranking& ranking, std::FILE* out);
void print_estimate_json(const Ranking& ranking, std::FILE* out);

struct Diff {
  const estimate::Estimate& before;
  const estimate::Estimate& after;
  std::vector<estimate::Change> changes;
  estimate::Verdict verdict;
};

/// Returns "added", "removed", "not estimated", "unknown", "slower", "faster" or "unchanged".
const char* status_of(const estimate::Change& change);
std::string diff_basis(const Diff& diff);
/// Returns the notes of both versions, each once.
std::vector<std::string> diff_notes(const Diff& diff);

void print_diff(const Diff& diff, std::FILE* out);
void print_diff_json(const Diff& diff, std::FILE* out);

}  // namespace cyclecast::report
