// k nearest neighbours by Manhattan distance. The search is exhaustive: with hundreds of features
// a k-d tree prunes too little to keep up with it.
#pragma once

#include "learn/classifiers/exemplars.h"

namespace cyclecast::learn {

/// For each query, the weighted mean of the targets of its `count` nearest exemplars, where a near
/// one counts for more. Of two at the same distance the earlier is the nearer.
std::vector<float> vote_of_neighbours(const Exemplars& exemplars, std::size_t count,
                                      const Samples& queries);

}  // namespace cyclecast::learn
