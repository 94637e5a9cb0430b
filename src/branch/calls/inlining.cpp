#include "branch/calls/inlining.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/InlineAdvisor.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>

#include <map>

#include "branch/calls/heat.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

/// The most that inlining may cost at a call, in LLVM's units. It passes the usual 225 at a heat of
/// 0.075, and stops at what LLVM allows where a profile shows a call to be hot.
int threshold_for(float heat) {
  constexpr int scale = 45'000, most = 3000, step = 25;
  return std::min(most, static_cast<int>(scale * heat * heat) / step * step);
}

/// Chooses a threshold for each call, and leaves the analysis of its cost to LLVM's own advisor.
class HeatAdvisor : public InlineAdvisor {
 public:
  HeatAdvisor(Module& module, FunctionAnalysisManager& analyses, InlineParams usual,
              InlineContext context)
      : InlineAdvisor(module, analyses, context), usual_(usual), context_(context) {}

 private:
  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase& call) override {
    const std::optional<float> heat = heat_of(call);
    if (!heat || call.hasFnAttr(Attribute::AlwaysInline) || call.getCaller()->hasOptSize())
      return with_threshold(usual_.DefaultThreshold).getAdvice(call);
    if (!is_slow_path(call, *heat))
      return with_threshold(std::max(usual_.DefaultThreshold, threshold_for(*heat)))
          .getAdvice(call);

    OptimizationRemarkEmitter& remarks = getCallerORE(call);
    remarks.emit([&] {
      return OptimizationRemarkMissed("inline", "PredictedCold", &call)
             << "'" << ore::NV("Callee", call.getCalledFunction()) << "' not inlined into '"
             << ore::NV("Caller", call.getCaller()) << "' because the call is predicted to be cold";
    });
    return std::make_unique<InlineAdvice>(this, call, remarks, /*IsInliningRecommended=*/false);
  }

  /// Inlined, a slow path costs its caller registers, and can make it too large to inline in turn.
  bool is_slow_path(CallBase& call, float heat) {
    constexpr float coldest_worth_inlining = 0.08;
    constexpr unsigned tiny = 15;
    const Function& callee = *call.getCalledFunction();
    if (heat >= coldest_worth_inlining || callee.getInstructionCount() <= tiny) return false;
    // C's plain `inline` emits no body, and many programs link only because it is always inlined.
    if (callee.hasAvailableExternallyLinkage()) return false;
    const auto& frequencies = FAM.getResult<BlockFrequencyAnalysis>(*call.getCaller());
    return frequencies.getBlockFreq(call.getParent()).getFrequency() <
           frequencies.getEntryFreq().getFrequency() / 2;
  }

  InlineAdvisor& with_threshold(int threshold) {
    InlineParams parameters = usual_;
    parameters.DefaultThreshold = threshold;
    return advisors_.try_emplace(threshold, M, FAM, parameters, context_).first->second;
  }

  const InlineParams usual_;
  const InlineContext context_;
  /// By threshold. An advisor must outlive its advice.
  std::map<int, DefaultInlineAdvisor> advisors_;
};

InlineAdvisor* make_advisor(Module& module, FunctionAnalysisManager& analyses, InlineParams usual,
                            InlineContext context) {
  return new HeatAdvisor(module, analyses, usual, context);
}

}  // namespace

void register_inlining_by_heat(ModuleAnalysisManager& analyses) {
  analyses.registerPass([] { return PluginInlineAdvisorAnalysis(make_advisor); });
}

}  // namespace cyclecast::branch
