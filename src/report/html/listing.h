#pragma once

#include "report/html/summary.h"
#include "report/sources.h"

namespace cyclecast::report::html {

/// Source beside assembly, both coloured by their share of the function's own cycles. Without
/// `sources` there is only the assembly. A function without an estimate has neither.
Markup listing(const estimate::FunctionEstimate& function, Sources* sources,
               const Anchors& anchors);

}  // namespace cyclecast::report::html
