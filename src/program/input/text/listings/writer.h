// Turns the entries of a listing into statements for the assembler.
#pragma once

#include "program/input/text/assembly/draft.h"
#include "program/input/text/assembly/syntax.h"
#include "program/input/text/listings/listing.h"

namespace cyclecast::input {

/// Each part of the listing becomes a section.
Draft draft_of(std::span<const Entry> entries, std::span<const GroupLength> groups,
               Dialect dialect);

/// Returns the no-op of that length, at most 15, with which assemblers pad.
Bytes long_nop(std::size_t length);

}  // namespace cyclecast::input
