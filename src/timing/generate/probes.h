// Small blocks that each bring out one property of one form.
#pragma once

#include <vector>

#include "timing/generate/patterns.h"

namespace cyclecast::timing {

struct Probe {
  Bytes bytes;
  int copies;  ///< Of the form. A division also comes with its division_guard.
};

/// Copies that are as independent as the form allows, and then a chain through each input that one
/// can be built for: of copies, or of one copy and moves that lead its result back.
std::vector<Probe> probes_for(const Pattern& pattern);

}  // namespace cyclecast::timing
