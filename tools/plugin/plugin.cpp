// Puts the plugin's steps into the pipelines of the program that loads it.
#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "branch/calls/inlining.h"
#include "plugin/compile.h"

namespace cyclecast::plugin {
namespace {

using namespace llvm;

// The plugin must write no weights before a profile is made or used, and no call of LLVM 19 or 22
// can tell it so in time. Clang hands those options only to the PassBuilder and the TargetMachine,
// which a plugin cannot get at; the module shows no sign of them until later passes have run; and
// building a pipeline just to look for those passes would run other plugins' callbacks twice. So
// this reads the private member, in the one way that C++ allows: an explicit instantiation may name
// it. If LLVM renames it, the build fails.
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

/// The path of the IR profile that the pipeline reads, or nothing. A context-sensitive profile is
/// checked against the code after inlining, which a repair would change.
std::string ir_profile_of(const PassBuilder& builder) {
  const std::optional<PGOOptions>& options = profile_options(builder);
  return options && options->Action == PGOOptions::IRUse &&
                 options->CSAction == PGOOptions::NoCSAction
             ? options->ProfileFile
             : "";
}

struct CyclecastPass : PassInfoMixin<CyclecastPass> {
  std::shared_ptr<Compile> compile;
  Pipeline pipeline;

  static StringRef name() { return "cyclecast"; }
  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    return compile->start(module, pipeline) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct LoopsPass : PassInfoMixin<LoopsPass> {
  std::shared_ptr<Compile> compile;

  static StringRef name() { return "cyclecast-loops"; }
  /// It runs on `optnone` functions too.
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming)
  PreservedAnalyses run(Function& function, FunctionAnalysisManager&) const {
    compile->before_vectorizer(function);
    return PreservedAnalyses::all();
  }
};

struct FinishPass : PassInfoMixin<FinishPass> {
  std::shared_ptr<Compile> compile;
  Pipeline pipeline;

  static StringRef name() { return "cyclecast-finish"; }
  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    // LLVM 19 does not tell a plugin the phase, but clang gives this flag to a module for LTO.
    if (LLVM_VERSION_MAJOR >= 20 || !module.getModuleFlag("EnableSplitLTOUnit"))
      compile->finish(module, pipeline);
    return PreservedAnalyses::none();
  }
};

bool precedes_link(ThinOrFullLTOPhase phase = ThinOrFullLTOPhase::None) {
  return phase == ThinOrFullLTOPhase::ThinLTOPreLink || phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

void register_pass(PassBuilder& builder) {
  if (!is_first_copy()) return;
  const auto compile = std::make_shared<Compile>();
  const std::string ir_profile = ir_profile_of(builder);
  const auto pipeline_at = [=, profiles = will_profile(builder)](OptimizationLevel level) {
    return Pipeline{.optimizes = level != OptimizationLevel::O0,
                    .profiles = profiles,
                    .uses_ir_profile = !ir_profile.empty()};
  };
  builder.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel level, auto... phase) {
        // The model was trained on code that was not optimized yet.
        if (((phase != ThinOrFullLTOPhase::ThinLTOPostLink) && ...))
          passes.addPass(CyclecastPass{.compile = compile, .pipeline = pipeline_at(level)});
      });
  if (is_for_large_program())
    builder.registerAnalysisRegistrationCallback(branch::register_inlining_by_heat);
  builder.registerVectorizerStartEPCallback([=](FunctionPassManager& passes, OptimizationLevel) {
    passes.addPass(LoopsPass{.compile = compile});
  });
  const auto add_finish = [=](ModulePassManager& passes, OptimizationLevel level, auto... phase) {
    if (!precedes_link(phase...))
      passes.addPass(FinishPass{.compile = compile, .pipeline = pipeline_at(level)});
  };
  builder.registerOptimizerLastEPCallback(add_finish);
  builder.registerFullLinkTimeOptimizationLastEPCallback(add_finish);
  builder.registerPipelineParsingCallback([=](StringRef name, ModulePassManager& passes, auto) {
    if (name != CyclecastPass::name()) return false;
    passes.addPass(
        CyclecastPass{.compile = compile, .pipeline = pipeline_at(OptimizationLevel::O2)});
    return true;
  });

  PassInstrumentationCallbacks* callbacks = builder.getPassInstrumentationCallbacks();
  if (!callbacks) return;
  // This makes -print-after=cyclecast work.
  callbacks->addClassToPassName(CyclecastPass::name(), CyclecastPass::name());
  // No extension point lies between this pass and the inliner. The pass invalidates every analysis,
  // so the module may safely be changed here.
  if (!ir_profile.empty())
    callbacks->registerAfterPassCallback([=](StringRef pass, const auto&, const auto&) {
      if (pass == "PGOInstrumentationUse") compile->after_profile_use(ir_profile);
    });
  // That pass would hand the nominal counts to the linker, which orders functions by them.
  callbacks->registerShouldRunOptionalPassCallback([compile](StringRef pass, const auto&) {
    return pass != "CGProfilePass" || !compile->has_nominal_counts();
  });
}

}  // namespace
}  // namespace cyclecast::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cyclecast", CYCLECAST_VERSION,
          cyclecast::plugin::register_pass};
}
