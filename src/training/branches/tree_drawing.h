#pragma once

#include "training/branches/learner.h"

namespace cyclecast::branches {

/// The model's first tree in Graphviz's language, down to `depth` splits. Throws Failure.
std::string tree_as_dot(const StoredModel& model, unsigned depth);

}  // namespace cyclecast::branches
