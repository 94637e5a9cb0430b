// A second plugin, which measures what a perfect prediction of each function's calls would gain. It
// tells LLVM how hot each function truly is, and leaves the branches to cyclecast's plugin, which
// must run first. TRUE_CALLS names a profile of -fprofile-instr-generate.
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <cmath>

namespace {

using namespace llvm;

/// An interpreter's loop runs long in few calls, and predicted trips alone would make it cold. So a
/// function gets enough calls for its hottest block to run as often as it truly does.
std::uint64_t calls_of(const Function& function, ArrayRef<std::uint64_t> counts,
                       const BlockFrequencyInfo& frequencies) {
  double hottest = 0;
  for (const BasicBlock& block : function)
    hottest = std::max<double>(hottest, frequencies.getBlockFreq(&block).getFrequency());
  const double per_call = hottest / frequencies.getEntryFreq().getFrequency();
  return std::max<std::uint64_t>(counts.front(), std::ceil(*max_element(counts) / per_call));
}

struct TrueCallsPass : PassInfoMixin<TrueCallsPass> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) {
    const auto profile = ExitOnError("TRUE_CALLS: ")(
        IndexedInstrProfReader::create(std::getenv("TRUE_CALLS"), *vfs::getRealFileSystem()));
    StringMap<std::vector<std::uint64_t>> counts;
    for (const NamedInstrProfRecord& record : *profile) counts[record.Name] = record.Counts;

    auto& of_functions =
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    const std::string file = sys::path::filename(module.getSourceFileName()).str();
    for (Function& function : module) {
      const auto found =
          counts.find((function.hasLocalLinkage() ? file + ':' : "") + function.getName().str());
      if (!function.isDeclaration() && found != counts.end())
        function.setEntryCount(calls_of(function, found->second,
                                        of_functions.getResult<BlockFrequencyAnalysis>(function)));
    }
    module.setProfileSummary(profile->getSummary(/*UseCS=*/false).getMD(module.getContext()),
                             ProfileSummary::PSK_Instr);
    return PreservedAnalyses::none();
  }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "true-calls", "1", [](PassBuilder& builder) {
            builder.registerPipelineEarlySimplificationEPCallback(
                [](ModulePassManager& passes, auto, auto) { passes.addPass(TrueCallsPass()); });
          }};
}
