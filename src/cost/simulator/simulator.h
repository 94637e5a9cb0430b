// The simulator: it follows a block's micro-ops through the pipeline of one core.
#pragma once

#include <cyclecast/analysis.hpp>

#include <vector>

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

struct CoreWorkspace;

/// What happened to one instruction of one iteration.
struct Passage {
  std::int64_t issued;
  std::int64_t started;
  std::int64_t finished;
  std::int64_t retired;
  PortSet memory_ports;
  PortSet other_ports;
  Wait wait;
  std::size_t producer;  ///< For Wait::operand, an index in the block.
};

/// Returns the cycles per iteration in steady state. `core` takes the place of the CPU's own
/// parameters in the pipeline, so that a caller can ask what a part of it costs.
float simulate(const Analysis& analysis, const CpuModel& cpu, const Parameters& core,
               CoreWorkspace& workspace) noexcept;

/// Continues that same simulation, and records each instruction of the iterations that follow.
std::vector<Passage> trace(const Analysis& analysis, const CpuModel& cpu, std::size_t iterations,
                           CoreWorkspace& workspace);

}  // namespace cyclecast::cost
