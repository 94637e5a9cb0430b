// SPDX-License-Identifier: GPL-2.0-or-later
// Predicts branches and indirect jumps from the path that has led to them.
#pragma once

#include "piece.h"

namespace cyclecast::recorder {

/// Returns whether the piece's jump to the target would have been predicted, and learns from it.
bool predict_jump(Piece& from, Addr target);

/// Adds a taken jump, call or return to the path.
void remember_jump(const Piece& from, const Piece& to);

}  // namespace cyclecast::recorder
