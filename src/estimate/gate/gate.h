// Decides whether a change fails. With counts that depends on the run's total. Without them it
// depends only on what the code itself shows, and never on a guessed frequency.
#pragma once

#include "estimate/gate/rises.h"
#include "estimate/run.h"

namespace cyclecast::estimate {

struct GateOptions {
  std::optional<double> limit;       ///< It is in percent. Without one, nothing fails.
  std::optional<double> min_cycles;  ///< A smaller rise does not fail.
  Selection selection;
};

struct RunChange {
  Totals before;
  Totals after;
  double executions_percent = 0;  ///< This part of the change is due to the number of executions.
  bool fails = false;

  double percent() const;
  double instruction_percent() const;
};

/// The findings are of the functions that have no counts.
struct Verdict : Findings {
  std::optional<RunChange> run;  ///< It is set if both versions have counts.
  std::size_t failed_rises = 0;  ///< So many of the first are above the limit.
};

/// `changes` are all that compare has found.
Verdict judge(const Estimate& before, const Estimate& after, std::span<const Change> changes,
              const GateOptions& options);

}  // namespace cyclecast::estimate
