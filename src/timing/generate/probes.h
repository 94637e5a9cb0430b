// Small blocks that each isolate one property of one form.
#pragma once

#include <vector>

#include "timing/generate/patterns.h"

namespace cyclecast::timing {

struct Probe {
  enum Kind {
    chain,         ///< Through one input and one result.
    throughput,    ///< Copies that are as independent as the form allows.
    destination,   ///< One copy, which can wait only for what the copy before it wrote.
    same_sources,  ///< One copy with the same register throughout, which may be an idiom.
    bypass,        ///< A chain that alternates with a vector instruction of a known domain.
  };

  Bytes bytes;
  int copies;  ///< Of the form. A division also comes with its division_guard.
  Kind kind = chain;
};

/// The copies of the throughput probe, each with what it needs before it.
std::vector<Bytes> independent_copies(const Pattern& pattern);

/// The throughput probe comes first. There is a chain through each input and each result that one
/// can be built for: of copies, or of one copy and moves that lead its result back.
std::vector<Probe> probes_for(const Pattern& pattern);

}  // namespace cyclecast::timing
