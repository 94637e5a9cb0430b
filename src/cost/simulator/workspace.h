#pragma once

#include "cost/bounds/bounds.h"
#include "cost/simulator/scheduler.h"

namespace cyclecast::cost {

/// The workspace of a CpuModel. Most of it is never touched, and so takes no memory.
struct CoreWorkspace : Workspace, AnalysisStorage {
  std::array<Operation, max_block_instructions + 1> operations;
  Calendar calendar;
};

}  // namespace cyclecast::cost
