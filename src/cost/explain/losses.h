// Finds why the simulation takes longer than its largest bound, by simulating again with one thing
// changed at a time.
#pragma once

#include <cyclecast/analysis.hpp>

#include "cost/simulator/simulator.h"

namespace cyclecast::cost {

/// Splits the cycles above the largest bound among their causes, the largest first.
std::vector<Loss> find_losses(const Analysis& analysis, const CpuModel& cpu, float cycles,
                              CoreWorkspace& workspace);

/// A sentence or two on the false dependences that cost time, with their fix. It is empty if there
/// are none. `instructions` gives their text.
std::string advise_on_false_dependences(const Analysis& analysis, const CpuModel& cpu, float cycles,
                                        std::span<const ExplainedInstruction> instructions,
                                        CoreWorkspace& workspace);

}  // namespace cyclecast::cost
