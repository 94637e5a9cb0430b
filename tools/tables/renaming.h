#pragma once

#include "tables/form_costs.h"

namespace cyclecast::tables {

/// Adds what happens before execution: idioms, eliminated moves, false dependences and domains.
void add_renaming(const Sample& sample, const Core& core, const LlvmCpu& cpu, cost::FormCost& cost);

}  // namespace cyclecast::tables
