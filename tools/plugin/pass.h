// The passes that predict, count or repair, as the options say.
#pragma once

#include <llvm/IR/Module.h>

namespace cyclecast::plugin {

/// What the pass must know of the pipeline that it runs in.
struct Pipeline {
  bool optimizes = true;
  bool profiles = false;  ///< A later pass will add instrumentation or read a profile.
  /// That pass reads a profile of IR instrumentation, and no other pass makes or reads one.
  bool uses_ir_profile = false;
};

/// Whether no other copy of the plugin was loaded before. Only the first may do anything.
bool is_first_copy();

/// Whether the options ask for the inlining and the layout of blocks that suit a large program.
bool is_for_large_program();

/// Writes weights or, if the options ask for it, inserts counters. Returns whether the module
/// changed. A failure becomes a diagnostic of the compiler.
bool run_pass(llvm::Module& module, Pipeline pipeline);

/// Whether the module's profile is one that can be repaired, or will be once LLVM has applied it.
bool has_repairable_profile(const llvm::Module& module, Pipeline pipeline);

/// Repairs the profile that has just been applied to the module, and says so on standard error. If
/// the options ask to collect, it stores the module for training instead. The profile's file must
/// be one of `paths`. Returns whether the module changed.
bool run_repair(llvm::Module& module, llvm::ArrayRef<std::string> paths);

/// Whether an option asked for the module's weights exactly as they were written.
bool keeps_all_weights(const llvm::Module& module);

/// Whether the pass has written the module's weights, in this compile or in an earlier one.
bool is_predicted(const llvm::Module& module);

}  // namespace cyclecast::plugin
