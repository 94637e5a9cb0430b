#pragma once

#include <optional>

#include "branch/features.h"
#include "branch/weight_sources.h"

namespace cyclecast::branch {

/// If the programmer has hinted at the site, or it has weights already: LLVM's probability of its
/// true edge, which then stands.
std::optional<float> hinted_probability(const DescribedSite& site);

/// Leaves alone a site with a hint, and `optnone` and `naked` functions.
void write_weights(llvm::Module& module, const WeightSources& sources, FunctionFilter only = {});

}  // namespace cyclecast::branch
