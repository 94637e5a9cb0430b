// Finds the saved sites of a function again after an edit, and gives them their counts back.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "branch/repair/saved_counts.h"

namespace cyclecast::repair {

using CountOfBlock = llvm::DenseMap<const llvm::BasicBlock*, double>;

struct Restored {
  double calls = 0;
  CountOfBlock counts;  ///< For the blocks of the sites that were recognized.
  std::size_t sites = 0, recognized_sites = 0;
};

/// Writes the saved weights on the sites that it recognizes. Returns nothing, and changes nothing,
/// if the saved function seems to be another one with the same name.
std::optional<Restored> restore_counts(llvm::Function& function, const SavedFunction& saved);

}  // namespace cyclecast::repair
