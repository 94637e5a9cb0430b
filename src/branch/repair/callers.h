// How often the functions of a module call one of them.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

#include "branch/block_counts.h"

namespace cyclecast::repair {

struct IncomingCalls {
  double measured = 0;       ///< From functions that match the profile.
  double estimated = 0;      ///< From functions that were repaired.
  bool is_complete = false;  ///< No other call is possible, apart from the function's own.

  double total() const { return measured + estimated; }
};

class Callers {
 public:
  /// Clang's front end adds 1 to every count that it writes as a weight.
  explicit Callers(bool is_front_end) : is_front_end_(is_front_end) {}

  /// Counts the calls from every function that has a call count by now.
  IncomingCalls calls_to(llvm::Function& function);

  /// Call this when a function has been given a call count.
  void add_repaired(const llvm::Function& function) { repaired_.insert(&function); }

 private:
  double count_of(llvm::BasicBlock& block);

  bool is_front_end_;
  llvm::DenseSet<const llvm::Function*> repaired_;
  llvm::DenseMap<const llvm::BasicBlock*, double> counts_;
};

/// The instructions that call the function directly, apart from its own.
llvm::SmallVector<llvm::CallBase*> calls_from_others(llvm::Function& function);

}  // namespace cyclecast::repair
