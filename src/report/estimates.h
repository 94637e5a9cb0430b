// What `estimate` prints.
#pragma once

#include "estimate/measured.h"
#include "estimate/run.h"
#include "report/table.h"

namespace cyclecast::report {

/// What `estimate` has found.
struct Ranking {
  const estimate::Estimate& estimate;
  std::vector<const estimate::FunctionEstimate*> functions;
  std::optional<estimate::Run> run;  ///< It is set if there are counts.
  bool is_narrowed = false;          ///< The user has chosen the functions, or their number.
  std::optional<estimate::Measured> measured;
};

/// The notes and, with counts, the run's totals and its hottest regions, functions, loops and
/// lines.
Summary summary_of(const Ranking& ranking);
/// Adds where the samples differ from the prediction.
void add_measured(const Ranking& ranking, Summary& summary);

void print_estimate(const Ranking& ranking, std::FILE* out);
void print_estimate_json(const Ranking& ranking, std::FILE* out);

}  // namespace cyclecast::report
