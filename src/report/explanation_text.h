// An explanation and its timeline as plain text.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include "report/sources.h"

namespace cyclecast::report {

/// Returns the bounds, the ports, the instructions and the advice, each after an empty line.
/// `lines` are those of the instructions, if they are known.
std::string explanation_text(const Explanation& explanation,
                             std::span<const QuotedLine> lines = {});

/// Returns nothing if the explanation has no timeline.
std::string timeline_text(const Explanation& explanation);

/// Returns what the row waited for, in a few words, or nothing.
std::string wait_text(const TimelineRow& row);

}  // namespace cyclecast::report
