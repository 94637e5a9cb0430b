// SPDX-License-Identifier: GPL-2.0-or-later
// Plays a piece's fetches, loads and stores through the caches, and follows which values wait for
// a miss.
#pragma once

#include "piece.h"
#include "window.h"

namespace cyclecast::recorder {

void fetch_code(const Piece& piece, log::Id tally);

/// Takes the addresses from `accessed_addresses`. Events go to the instruction at their own offset
/// from `start`. Returns when the values that the piece's exit depends on have arrived.
Time access_data(const Piece& piece, Site start);

}  // namespace cyclecast::recorder
