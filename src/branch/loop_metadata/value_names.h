// The source's names for the values that a trip count depends on.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <optional>
#include <string>

namespace cyclecast::loop_metadata {

/// Names a function's values as its source would, from its debug information.
class ValueNames {
 public:
  ValueNames(const llvm::Function& function, const llvm::LoopInfo& loops);

  /// Examples are "n", "list->size" and "strlen(text)". A value that changes from one iteration of
  /// a loop to the next has no name.
  std::optional<std::string> of(const llvm::Value* value) const;

 private:
  struct Named {
    std::string text;
    const llvm::DIType* type = nullptr;
  };

  std::optional<Named> find(const llvm::Value* value, unsigned depth) const;
  std::optional<Named> find_loaded(const llvm::LoadInst& load, unsigned depth) const;
  std::optional<Named> find_result(const llvm::CallBase& call, unsigned depth) const;

  const llvm::LoopInfo& loops_;
  llvm::DenseMap<const llvm::Value*, const llvm::DILocalVariable*> variables_;
};

}  // namespace cyclecast::loop_metadata
