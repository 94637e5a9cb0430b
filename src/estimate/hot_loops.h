// What `predict --profile` shows of a recording: the loops of its estimate, as regions.
#pragma once

#include "estimate/estimate.h"
#include "program/flow/selection.h"

namespace cyclecast::estimate {

/// `estimates` are of one recording, on each model. The regions follow their loops' hot paths, and
/// the one with the largest share of the first model's cycles comes first. If `object` is not
/// empty, they are only of the file that had that path. Throws Failure if there are none.
std::vector<flow::Region> hot_loops(std::span<const Estimate> estimates,
                                    const flow::Selection& selection, const std::string& object);

}  // namespace cyclecast::estimate
