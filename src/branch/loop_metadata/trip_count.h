// A loop's trip count, from scalar evolution.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

#include "branch/loop_metadata/value_names.h"

namespace cyclecast::loop_metadata {

/// How often a loop's body runs each time that the loop is entered. Exits by an exception or a
/// failed assertion are ignored.
struct TripCount {
  std::uint64_t constant = 0;  ///< It is 0 unless the count is a constant.
  /// Otherwise the count may be `expression` over `step`, as in (end - begin) / 4.
  std::string expression;
  /// Without an expression, this is the least that a counter or pointer moves in one trip.
  double step = 1;
  bool is_bound = false;    ///< Another exit may end the loop sooner.
  bool is_counted = false;  ///< An exit compares a counter, whether or not its limit is known.
};

/// A function's loops and their scalar evolution. These are not the optimizer's own analyses, whose
/// later answers depend on what they have been asked before.
class LoopAnalysis {
 public:
  explicit LoopAnalysis(llvm::Function& function);

  const llvm::LoopInfo& loops() const { return loops_; }
  /// It has an expression only if `names` is given.
  TripCount trip_count(const llvm::Loop& loop, const ValueNames* names = nullptr);

 private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::TargetLibraryInfoImpl library_functions_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::ScalarEvolution evolution_;
};

}  // namespace cyclecast::loop_metadata
