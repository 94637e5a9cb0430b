// Vectorizing and unrolling make several versions of a loop: a wide one, and narrower ones for the
// iterations that it leaves over.
#pragma once

#include "branch/loop_metadata/source_loops.h"

namespace cyclecast::loop_metadata {

struct Version {
  const llvm::Loop* loop;
  unsigned source;  ///< The number of the source loop.
  unsigned copies;  ///< How many iterations of the source one of its own does.
  unsigned vector_width;
};

/// The optimized loops that come from a source loop, each before those inside it.
std::vector<Version> versions_of(const llvm::LoopInfo& loops, const SourceLoops& source_loops);

}  // namespace cyclecast::loop_metadata
