// Jump tables are not read, so the targets of a switch are inferred: they are the blocks that
// nothing else leads to.
#pragma once

#include "program/flow/function.h"

namespace cyclecast::flow {

/// Adds the edges of the indirect jumps, where it is clear which jump leads to those blocks.
void connect_switches(Function& function);

}  // namespace cyclecast::flow
