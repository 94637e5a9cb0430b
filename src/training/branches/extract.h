// From IR and counts to rows of a table.
#pragma once

#include <filesystem>

#include "training/branches/table.h"

namespace cyclecast::branches {

/// Every branch of a .ll or .bc file, without counts. Weights from a profile count as hints only
/// if `with_profile`. Throws Failure.
BranchTable read_module(const std::filesystem::path& file, bool with_profile);

/// Every branch in a folder that `flags --collect` filled, as one program. A function that several
/// modules hold, such as an inline one, appears once with its counts added up. Throws Failure.
BranchTable read_collected(const std::filesystem::path& folder);

}  // namespace cyclecast::branches
