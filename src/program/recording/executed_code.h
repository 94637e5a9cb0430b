// Joins the recorder's counts with the symbols and lines of the files that ran.
#pragma once

#include "program/recording/counts.h"
#include "program/recording/recording.h"

namespace cyclecast::recording {

/// Gathers the counted instructions into blocks, functions and calling contexts.
Recording executed_code(const Counts& counts);

/// Names the piece's first instruction, as in "`vpaddd zmm0, zmm0, zmm1` in main".
std::string describe_instruction(const Piece& piece);

}  // namespace cyclecast::recording
