// What `diff` prints for two versions.
#pragma once

#include "estimate/gate/gate.h"
#include "report/table.h"
#include "support/json.h"

namespace cyclecast::report {

struct Diff {
  const estimate::Estimate& before;
  const estimate::Estimate& after;
  std::vector<estimate::Change> changes;
  estimate::Verdict verdict;
};

/// Returns "added", "removed", "not estimated", "unknown", "slower", "faster" or "unchanged".
const char* status_of(const estimate::Change& change);
/// Whether a table lists the change: it is one, and with counts it is not lost in the rounding.
bool is_listed(const estimate::Change& change, const Diff& diff);
/// Returns the notes of both versions and of the verdict, each once.
std::vector<std::string> diff_notes(const Diff& diff);

struct RegionChange {
  estimate::NamedRegion before;  ///< It has no entries if the region is new.
  estimate::NamedRegion after;   ///< Likewise, if it is gone.
};

/// Both sides have the name.
std::vector<RegionChange> region_changes(const Diff& diff);

/// An example is "Passes: the total of cycles changed by +0.1%, which is within the limit of 10%."
std::string verdict_sentence(estimate::Outcome outcome, const std::string& ground);
/// The verdict, the notes and the changes. It leaves out the verdict's warnings.
Summary summary_of(const Diff& diff);

Json diff_json(const Diff& diff);
void print_diff_json(const Diff& diff, std::FILE* out);

}  // namespace cyclecast::report
