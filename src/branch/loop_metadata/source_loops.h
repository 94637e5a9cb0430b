// The loops as the vectorizer and the unroller get them. Those passes copy a loop's instructions
// with their debug locations, and with -fdebug-info-for-profiling they note there how many
// iterations now run at once. A number in the same locations says which loop it was.
#pragma once

#include <vector>

#include "branch/loop_metadata/trip_count.h"

namespace cyclecast::loop_metadata {

struct SourceLoop {
  const llvm::DILocation* place;  ///< It may be null.
  unsigned parent;                ///< The number of the loop around it, or 0.
  TripCount trips;
  double iterations = 0;  ///< The branch weights give it this many in one call.
};

/// A loop's number is its index plus 1.
using SourceLoops = std::vector<SourceLoop>;

/// Describes the function's loops, and makes each one's number the base discriminator of its own
/// instructions.
SourceLoops number_source_loops(llvm::Function& function);

}  // namespace cyclecast::loop_metadata
