#pragma once

#include <llvm/IR/Module.h>

namespace cyclecast::plugin {

/// What the pass must know of the pipeline that it runs in.
struct Pipeline {
  bool optimizes = true;
  bool profiles = false;  ///< A later pass will add instrumentation or read a profile.
};

/// Writes weights or, if the options ask for it, inserts counters. Returns whether the module
/// changed. A failure becomes a diagnostic of the compiler.
bool run_pass(llvm::Module& module, Pipeline pipeline);

/// Has the back end take the weights of a predicted module as seriously as a profile's.
void finish_pass(llvm::Module& module, Pipeline pipeline);

}  // namespace cyclecast::plugin
