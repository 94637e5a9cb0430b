// How every report speaks of a region.
#pragma once

#include <cmath>
#include <cstdio>

#include "program/flow/region.h"
#include "support/stored_file.h"

namespace cyclecast::report {

inline std::string title_of(const flow::Region& region) {
  std::string title = region.input.empty() ? region.name : region.input + ": " + region.name;
  if (region.source_line != 0)
    title += fmt::format(" ({}:{})", region.source_file, region.source_line);
  if (region.share) title += fmt::format(", {:.1f}% of the run", 100 * *region.share);
  return title;
}

inline void print_notes(const std::vector<std::string>& notes, std::FILE* out) {
  for (const std::string& note : notes) fmt::print(out, "  {}\n", note);
}

inline double rounded(double cycles) { return std::round(cycles * 1000) / 1000; }

/// Adds where the region comes from, and its notes followed by `more_notes`.
inline void add_place_and_notes(const flow::Region& region,
                                const std::vector<std::string>& more_notes, Json& block) {
  if (!region.input.empty()) block["input"] = region.input;
  if (!region.function.empty()) block["function"] = region.function;
  if (!region.label.empty()) block["label"] = region.label;
  if (region.source_line != 0) {
    block["file"] = region.source_file;
    block["line"] = region.source_line;
  }
  if (region.share) block["share"] = std::round(*region.share * 1e6) / 1e6;
  block["notes"] = region.notes;
  for (const std::string& note : more_notes) block["notes"].push_back(note);
}

}  // namespace cyclecast::report
