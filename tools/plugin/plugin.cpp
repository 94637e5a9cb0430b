// Puts the pass into clang's and opt's pipelines. It runs at the start of simplification: SROA has
// made values of the locals and __builtin_expect has become weights, but nothing is inlined yet.
// Counting and predicting at this one point makes labels and features line up. The weights are
// trusted only after the optimizer, which would otherwise peel loops by their predicted trips.
#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "plugin/pass.h"

namespace cyclecast::plugin {
namespace {

using namespace llvm;

// With -fprofile-generate or -fprofile-use the module shows no sign of it yet; only a private
// member of the PassBuilder does. An explicit instantiation may name a private member.
const std::optional<PGOOptions>& profile_options(const PassBuilder& builder);
template <auto Member>
struct ProfileOptionsAccess {
  friend const std::optional<PGOOptions>& profile_options(const PassBuilder& builder) {
    return builder.*Member;
  }
};
template struct ProfileOptionsAccess<&PassBuilder::PGOOpt>;

bool will_profile(const PassBuilder& builder) {
  const std::optional<PGOOptions>& options = profile_options(builder);
  return options &&
         (options->Action != PGOOptions::NoAction || options->CSAction != PGOOptions::NoCSAction ||
          options->PseudoProbeForProfiling);
}

struct CyclecastPass : PassInfoMixin<CyclecastPass> {
  Pipeline pipeline;

  static StringRef name() { return "cyclecast"; }
  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    return run_pass(module, pipeline) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct FinishPass : PassInfoMixin<FinishPass> {
  Pipeline pipeline;

  static StringRef name() { return "cyclecast-finish"; }
  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    finish_pass(module, pipeline);
    return PreservedAnalyses::all();
  }
};

/// A callback for one point of the default pipelines. LLVM 22 also passes it the phase of link-time
/// optimization.
template <class Pass>
auto adding(bool profiles) {
  return [profiles](ModulePassManager& passes, OptimizationLevel level, auto...) {
    passes.addPass(
        Pass{.pipeline = {.optimizes = level != OptimizationLevel::O0, .profiles = profiles}});
  };
}

void register_pass(PassBuilder& builder) {
  const bool profiles = will_profile(builder);
  // For -print-after=cyclecast.
  if (PassInstrumentationCallbacks* callbacks = builder.getPassInstrumentationCallbacks())
    callbacks->addClassToPassName(CyclecastPass::name(), CyclecastPass::name());
  builder.registerPipelineEarlySimplificationEPCallback(adding<CyclecastPass>(profiles));
  builder.registerOptimizerLastEPCallback(adding<FinishPass>(profiles));
  builder.registerPipelineParsingCallback(
      [profiles](StringRef name, ModulePassManager& passes, auto) {
        if (name != CyclecastPass::name()) return false;
        passes.addPass(CyclecastPass{.pipeline = {.profiles = profiles}});
        return true;
      });
}

}  // namespace
}  // namespace cyclecast::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cyclecast", CYCLECAST_VERSION,
          cyclecast::plugin::register_pass};
}
