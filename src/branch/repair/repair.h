// Repairs a stale profile. It runs just after the profile has been applied, so it cannot disturb
// the hashes that PGO checks, and it changes only functions that got no counts.
//
// 1. An edited function that never ran is marked cold, as it would be if it still matched.
// 2. Sites that the project's own model recognizes get their measured weights back.
// 3. The model predicts the other sites.
// 4. From callers to callees, each function gets a call count, and its predicted weights are fitted
//    to the counts that are known.
#pragma once

#include "branch/repair/old_profile.h"
#include "branch/weight_sources.h"

namespace cyclecast::repair {

/// `stale` comes from find_stale_functions, and `saved_counts` from the model's file. Each function
/// gets an optimization remark.
void repair_functions(llvm::ArrayRef<llvm::Function*> stale, OldProfile& profile,
                      const branch::WeightSources& sources, llvm::StringRef saved_counts);

}  // namespace cyclecast::repair
