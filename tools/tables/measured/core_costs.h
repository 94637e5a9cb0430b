// Finds every form's cost on one core, from the best source that there is for it.
#pragma once

#include "cost/model/cpu_model.h"
#include "tables/core.h"
#include "tables/measured/draft.h"

namespace cyclecast::tables {

struct Sources {
  const Measurements& measurements;
  const cost::CpuModel& llvm;  ///< With a cost for every form.
  const Core* sibling;         ///< Null if there is none.
  const Drafts* sibling_drafts;
};

Drafts draft_costs(const Core& core, const Samples& samples, const Sources& sources);

}  // namespace cyclecast::tables
