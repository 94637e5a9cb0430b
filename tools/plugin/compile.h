// What the plugin does at four points of one pipeline, in order.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "branch/loop_metadata/source_loops.h"
#include "plugin/pass.h"

namespace cyclecast::plugin {

class Compile {
 public:
  /// Runs at the start of simplification. SROA has made values of the locals and __builtin_expect
  /// has become weights, but nothing is inlined yet. Counting and predicting at this one point
  /// makes labels and features line up. Returns whether the module changed.
  /// A profile of clang's front end has been applied by now, so this also repairs that.
  bool start(llvm::Module& module, Pipeline pipeline);

  /// Runs just after LLVM has applied the IR profile at `path`, and repairs it.
  void after_profile_use(const std::string& path);

  void before_vectorizer(llvm::Function& function);

  /// Runs after the optimizer, unless another will follow at the link. It writes the facts, and has
  /// the back end take predicted weights as seriously as a profile's. An optimizer that did so
  /// would peel loops by their predicted trips.
  void finish(llvm::Module& module, Pipeline pipeline);

  /// Whether the module's counts of calls are made up.
  bool has_nominal_counts() const { return has_nominal_counts_; }

 private:
  llvm::Module* awaiting_profile_ = nullptr;
  llvm::StringMap<loop_metadata::SourceLoops> source_loops_;
  bool has_nominal_counts_ = false;
};

}  // namespace cyclecast::plugin
