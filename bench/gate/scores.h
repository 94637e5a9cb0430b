// Sets cyclecast's answers beside the clock's. Each prints CSV, and then a summary in Markdown.
#pragma once

#include <span>

#include "gate/trial.h"

namespace cyclecast::bench {

/// For each edit, the change by the clock and what each gate says.
void print_verdicts(std::span<const Trial> trials, const std::string& model);

/// For each program, the estimate of its run over its user time.
void print_totals(std::span<const Trial> trials, const std::string& model);

/// For each built program, how many of the estimate's top ten functions are in a sampled profile's.
/// It takes the profile, unless that is done.
void print_rankings(std::span<const Trial> trials, const std::string& model);

}  // namespace cyclecast::bench
