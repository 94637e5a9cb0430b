// Makes regions out of decoded code: their bytes, their names, and notes on what they leave out.
#pragma once

#include "program/flow/disassemble.h"
#include "program/flow/paths.h"
#include "program/flow/region.h"

namespace cyclecast::flow {

/// Makes a region of adjacent code of the function with this symbol, as it stands.
Region straight_region(const Section& section, std::string_view symbol, const Block& block);

/// Makes a region of a path round the loop, with notes on what it takes and what it leaves out.
Region loop_region(const Section& section, const Function& function, const Loop& loop,
                   const Path& path);
/// Does the same for a recorded function, whose places are addresses. It sets no source line.
Region recorded_loop_region(const Function& function, const Loop& loop, const Path& path);

/// Makes the jump that the region ends in go to its start, widening it if need be.
void close_loop(Region& region, const Instruction& jump);

}  // namespace cyclecast::flow
