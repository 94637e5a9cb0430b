// What a profile still says about a function whose hash has changed. Its record is a list of
// counters. Without the old control-flow graph they cannot be assigned to branches, but they show
// whether the function ran and how hot it was.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <optional>

namespace llvm {
class IndexedInstrProfReader;
}

namespace cyclecast::repair {

struct OldRecord {
  std::optional<double> calls;  ///< By default, IR instrumentation has no counter for the entry.
  double largest_count = 0;
  double total_count = 0;
  std::size_t counters = 0;
  /// `llvm-profdata merge --supplement-instr-with-sample` replaced the counts by "hot" or "warm".
  bool has_no_counts = false;
};

class OldProfile {
 public:
  /// Returns null unless the file holds the counts that were applied to the module.
  static std::unique_ptr<OldProfile> open(const std::string& path, const llvm::Module& module);

  explicit OldProfile(std::unique_ptr<llvm::IndexedInstrProfReader> reader);
  ~OldProfile();

  /// The function's records, whatever their hashes, added up.
  std::optional<OldRecord> record_of(const llvm::Function& function);

  /// Whether clang's front end made the profile (-fprofile-instr-generate).
  bool is_front_end() const;

  /// Whether the profile seems to omit functions that never ran, as `merge --sparse` does.
  bool is_sparse() const { return is_sparse_; }

 private:
  std::optional<OldRecord> read_record(const std::string& name);

  std::unique_ptr<llvm::IndexedInstrProfReader> reader_;
  llvm::DenseMap<const llvm::Function*, std::optional<OldRecord>> records_;
  bool is_sparse_;
};

/// The summary of the instrumented profile that was applied to the module, or null.
std::unique_ptr<llvm::ProfileSummary> summary_of(const llvm::Module& module);

}  // namespace cyclecast::repair
