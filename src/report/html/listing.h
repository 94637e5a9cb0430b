#pragma once

#include <map>

#include "estimate/function.h"
#include "report/html/page.h"

namespace cyclecast::report::html {

/// Reads each source file once. One that is gone has no lines.
class Sources {
 public:
  /// From 1. Empty if there is no such line.
  std::string_view line(const std::string& file, unsigned number);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

/// Source beside assembly, both coloured by their share of the function's own cycles.
Markup listing(const estimate::FunctionEstimate& function, Sources& sources);

}  // namespace cyclecast::report::html
