#pragma once

#include <cyclecast/analysis.hpp>

#include "cost/bounds/bounds.h"
#include "support/hex.h"

namespace cyclecast::cost {

/// Says why `code`, which decodes to `block` and has a prediction, takes the time that it does. The
/// options' mode is not automatic. Throws Failure if the options do not fit the block.
Explanation explain(ByteView code, std::vector<x86::Instruction> block, const CpuModel& cpu,
                    const ExplainOptions& options, Workspace& workspace);

}  // namespace cyclecast::cost
