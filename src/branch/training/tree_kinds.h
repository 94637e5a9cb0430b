#pragma once

#include "branch/training/kind.h"
#include "learn/trees/ensemble.h"

namespace cyclecast::branches {

/// From the payload of a model of `width` features. Throws Failure.
trees::Ensemble direction_trees(std::string_view payload, std::size_t width);

}  // namespace cyclecast::branches
