// A model that was trained on a profile also keeps that profile's counts, site by site and with
// signatures. That is what the profile itself lacks: it can only be read with the exact code that
// it was made from. docs/formats.md gives the text format.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>

#include "branch/repair/signatures.h"

namespace cyclecast::repair {

struct SavedSite {
  Signature signature{};
  double count = 0;  ///< How often its block ran.
  /// A branch's or select's two weights, or the count of a target. For an indirect call, the total
  /// and then pairs of a callee's hash and its count. Empty if the profile has no data.
  std::vector<std::uint64_t> data;
};

struct SavedFunction {
  double calls = 0;
  bool is_from_same_file = false;
  std::vector<SavedSite> sites;
};

/// The line of text for a function to which a profile was applied. It is empty if the function
/// never ran.
std::string saved_counts_of(llvm::Function& function);

class SavedCounts {
 public:
  /// `text` must outlive this.
  explicit SavedCounts(llvm::StringRef text);

  /// The counts are scaled to the profile that the function's module has now, which may be of a
  /// longer or shorter run.
  std::optional<SavedFunction> find(const llvm::Function& function) const;

 private:
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> lines_;
};

}  // namespace cyclecast::repair
