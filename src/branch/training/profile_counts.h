// Training data from a module to which a PGO profile was applied.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <filesystem>

#include "branch/counts.h"

namespace cyclecast::branches {

/// Throws Failure unless the file is an indexed profile of instrumentation.
void check_profile(const std::filesystem::path& file);

class ProfileCounts {
 public:
  /// Returns how often each site went each way, and adds the module's functions to `saved_counts`.
  /// It then removes the empty blocks that PGO inserted, since a stale function has none.
  branch::SiteCounts take(llvm::Module& module);

  /// The text that the model keeps, to repair the profile with.
  const std::string& saved_counts() const { return saved_counts_; }

 private:
  std::string saved_counts_;
  llvm::StringSet<> saved_inline_functions_;
};

}  // namespace cyclecast::branches
