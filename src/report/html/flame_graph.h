#pragma once

#include "estimate/estimate.h"
#include "report/html/summary.h"

namespace cyclecast::report::html {

/// A box for each chain of callers, as wide as its cycles, with its callees below it. It is empty
/// without a recording's contexts.
Markup flame_graph(const estimate::Estimate& estimate, const Anchors& anchors);

}  // namespace cyclecast::report::html
