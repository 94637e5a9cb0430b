// Makes a function's control-flow graph out of its bytes alone.
#pragma once

#include "program/flow/extents.h"
#include "program/flow/function.h"

namespace cyclecast::flow {

struct Disassembly {
  /// No block is empty. If a block can fall through, that is its first edge.
  Function function;
  /// The function runs into something at this offset that is not an instruction. It has no blocks.
  std::optional<std::size_t> undecodable;
  std::size_t data_bytes = 0;  ///< These are neither jumped to nor valid code, and are left out.
};

/// Makes a block of adjacent instructions of the section. There must be at least one.
Block block_of(const Section& section, std::span<const PlacedInstruction> instructions);

/// Leaves out padding that is never run.
Disassembly disassemble(const Extent& extent);

}  // namespace cyclecast::flow
