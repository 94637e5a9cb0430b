// Small blocks that each bring out one property of one form.
#pragma once

#include <vector>

#include "timing/generate/patterns.h"

namespace cyclecast::timing {

struct Probe {
  enum Kind {
    throughput,  ///< Copies that are as independent as the form allows.
    latency,     ///< Copies that each wait for the one before.
    round_trip,  ///< One copy, and moves or tests that lead from its result back to an input.
  };

  Kind kind;
  Bytes bytes;
  int copies;  ///< Of the form. A division also comes with its division_guard.
};

/// The throughput probe, and then a chain through each input that one can be built for.
std::vector<Probe> probes_for(const Pattern& pattern);

}  // namespace cyclecast::timing
