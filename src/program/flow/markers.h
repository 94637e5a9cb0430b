// The regions that the user has marked, with comments or with IACA's marker bytes.
#pragma once

#include "program/flow/extents.h"
#include "program/flow/region.h"

namespace cyclecast::flow {

/// Adds what lies between IACA's markers to the section's marked ranges, and puts all of those in
/// order. Throws Failure.
void find_byte_markers(Section& section);

/// Makes a region of the range. Throws Failure if it is empty or does not decode.
Region marked_region(const Extent& function, const MarkedRange& range);

}  // namespace cyclecast::flow
