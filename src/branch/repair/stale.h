// Finds the functions that the profile left without counts because their source has changed.
#pragma once

#include <vector>

#include "branch/repair/old_profile.h"

namespace cyclecast::repair {

/// The edited and the new functions. Each comes after its callers, except in a cycle of calls.
std::vector<llvm::Function*> find_stale_functions(llvm::Module& module, OldProfile& profile);

}  // namespace cyclecast::repair
