// LLVM's scheduling model of a CPU, as cyclecast's costs.
#pragma once

#include <string>
#include <vector>

#include "cost/model/form_cost.h"
#include "cost/model/port_sets.h"
#include "tables/core.h"
#include "tables/llvm/scheduling.h"

namespace cyclecast::tables {

/// One of the files under models/llvm.
struct LlvmTable {
  std::string_view name;       ///< LLVM's name of a CPU that has it.
  std::string_view core;       ///< The core whose parameters and renamer go with it.
  Names same_design;           ///< Other CPUs for which it is their own, not a stand-in.
  bool counts_unfused = true;  ///< LLVM counts a load and its operation as two micro-ops.
  std::string_view written_for = name;
};

struct LlvmCosts {
  std::vector<std::string> ports;
  std::vector<cost::PortSet> groups;
  std::vector<cost::FormCost> costs;  ///< One for each sample.
};

/// LLVM's schedules, corrected for what the renamer does.
LlvmCosts extract_costs(const LlvmTable& table, const Core& core, const LlvmCpu& cpu,
                        const Samples& samples);

}  // namespace cyclecast::tables
