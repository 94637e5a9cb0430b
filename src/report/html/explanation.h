#pragma once

#include <cyclecast/analysis.hpp>

#include "report/html/page.h"
#include "report/sources.h"

namespace cyclecast::report::html {

/// The dependency graph with the critical chain marked, beside the bounds and the port pressure.
/// `lines` are those of the instructions, if they are known.
Markup explanation_figures(const Explanation& explanation, std::span<const QuotedLine> lines = {});

/// A bar for each row of the explanation's timeline, or nothing if it has none.
Markup timeline_figure(const Explanation& explanation);

}  // namespace cyclecast::report::html
