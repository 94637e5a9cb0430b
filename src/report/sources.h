// The text of the source lines that instructions come from.
#pragma once

#include <map>
#include <span>

#include "program/flow/program.h"

namespace cyclecast::report {

/// The source line of one instruction. Both parts are empty if it has none.
struct QuotedLine {
  std::string place;  ///< Such as "sum.c:12".
  std::string text;   ///< Without its indentation. Empty if the file is gone.
};

/// Reads each source file once. One that is gone has no lines.
class Sources {
 public:
  /// Lines count from 1. Returns "" if there is no such line.
  std::string_view line(const std::string& file, unsigned number);
  /// Returns a quote for each of the lines, or none if no line is known.
  std::vector<QuotedLine> quote(std::span<const flow::SourceLine> lines);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace cyclecast::report
