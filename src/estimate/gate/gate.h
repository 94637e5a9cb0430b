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
  /// If it is not empty, the totals are those of one call of these functions or regions.
  std::set<std::string> per_call_of;
  double executions_percent = 0;  ///< This part of the change is due to the number of executions.
  bool fails = false;

  /// The change of the cycles with the kernel's, which is what the gate judges.
  double percent() const;
  double instruction_percent() const;
};

enum class Outcome : std::uint8_t { no_limit, passes, fails, cannot_judge };

/// Returns "no limit", "passes", "fails" or "cannot judge".
const char* to_string(Outcome outcome);

/// The findings are of the functions that have no counts.
struct Verdict : Findings {
  std::optional<RunChange> run;  ///< It is set if both versions have counts.
  std::size_t failed_rises = 0;  ///< So many of the first are above the limit.
  /// Even without a limit it can be `cannot_judge`, and then the totals mean little.
  Outcome outcome = Outcome::no_limit;
  std::vector<std::string> grounds;  ///< Clauses in lower case that say why.
  std::vector<std::string> notes;    ///< Sentences on what was compared.
};

/// `changes` are all that compare has found in the scope.
Verdict judge(const Estimate& before, const Estimate& after, const Scope& scope,
              std::span<const Change> changes, const GateOptions& options);

}  // namespace cyclecast::estimate
