// SPDX-License-Identifier: GPL-2.0-or-later
// Cuts a block of valgrind's IR into pieces, and adds the calls that report them.
#pragma once

#include "valgrind.h"

namespace cyclecast::recorder {

IRSB* instrument(const IRSB& block);

}  // namespace cyclecast::recorder
