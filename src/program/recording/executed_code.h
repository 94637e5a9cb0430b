// Joins callgrind's counts with the code of the files that ran.
#pragma once

#include "program/recording/callgrind.h"
#include "program/recording/recording.h"

namespace cyclecast::recording {

/// Reads the counted instructions from their files, and gathers them into blocks and functions.
/// Those of a file that can no longer be read get a warning, and count as unread.
Recording executed_code(const Counts& counts);

}  // namespace cyclecast::recording
