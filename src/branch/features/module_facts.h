// What the rest of a module says about a function or a variable. One walk gathers it all.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

#include "branch/features/contents.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {

/// A global variable, or a field of every structure of one type.
struct Place {
  unsigned loads = 0;
  unsigned tests = 0;  ///< Loads that go straight into a comparison.
  unsigned increments = 0;
  llvm::SmallVector<const llvm::Value*, 2> stored;
};

struct Callable {
  Contents contents;
  std::uint32_t entry_traits = 0;  ///< Those of its first block, which every call runs.
  llvm::SmallVector<const llvm::CallBase*, 2> callers;
  llvm::SmallVector<const llvm::Value*, 1> results;
};

/// Valid while the module's instructions stay as they are.
class ModuleFacts {
 public:
  explicit ModuleFacts(const llvm::Module& module);

  /// Empty for null.
  const Callable& callable(const llvm::Function* function) const;
  /// The place that `value` is loaded from; empty if it is no such load.
  const Place& place_read_by(const llvm::Value* value) const;
  /// The block's contents, with the traits that its callees are sure to show.
  Contents contents(const llvm::BasicBlock& block) const;

  const llvm::TargetLibraryInfoImpl library;

 private:
  using PlaceKey = std::pair<const void*, std::uint64_t>;
  static PlaceKey key_of(const llvm::Value* address);
  void note(const llvm::Instruction& instruction);

  llvm::DenseMap<const llvm::Function*, Callable> callables_;
  llvm::DenseMap<PlaceKey, Place> places_;
  llvm::DenseMap<const llvm::BasicBlock*, Contents> blocks_;
};

/// Whether two values are the same, or loads from addresses that are computed alike.
bool same_variable(const llvm::Value* first, const llvm::Value* second);

/// Whether two addresses are computed alike.
bool same_address(const llvm::Value* first, const llvm::Value* second,
                  int depth = reach::address_depth);

}  // namespace cyclecast::branch
