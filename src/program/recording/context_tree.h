// Turns the recorder's scopes and tallies, which are in terms of pieces, into calling contexts.
#pragma once

#include "program/recording/counts.h"
#include "program/recording/recording.h"

namespace cyclecast::recording {

/// Where an executed instruction has gone in the recording.
struct Position {
  std::uint32_t function;
  std::uint32_t block;
  std::uint32_t instruction;
};

struct PieceLayout {
  /// The function around its start, unless no code of that function was counted.
  std::optional<std::uint32_t> function;
  /// Each instruction's offset in the piece, in rising order, with its position.
  std::vector<std::pair<std::uint16_t, Position>> instructions;
};

/// `layouts` has an entry for each piece. The order of the result does not depend on the order in
/// which things ran.
std::vector<Context> context_tree(const Counts& counts, std::span<const PieceLayout> layouts);

}  // namespace cyclecast::recording
