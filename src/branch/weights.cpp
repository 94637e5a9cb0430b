#include "branch/weights.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

#include "branch/sites.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

constexpr const char* pass_name = "cyclecast";

void set_weights(BranchInst& instruction, float probability) {
  constexpr long total = 1 << 20;
  const long left = std::clamp(std::lround(probability * total), 1L, total - 1);
  instruction.setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(instruction.getContext()).createBranchWeights(left, total - left));
}

void remark(const DescribedBranch& branch, float probability) {
  const auto percent = [](float share) { return formatv("{0:F1}%", 100 * share).str(); };
  using Argument = DiagnosticInfoOptimizationBase::Argument;
  branch.instruction.getContext().diagnose(
      OptimizationRemark(pass_name, "Predicted", &branch.instruction)
      << "condition true with probability " << Argument("Probability", percent(probability))
      << " (LLVM: " << Argument("LLVM", percent(branch.llvm_probability)) << ")");
}

}  // namespace

std::optional<float> hinted_probability(const DescribedBranch& branch) {
  if (const std::optional<float> written = written_probability(branch.instruction)) return written;
  if (branch.leads_to_cold_call || branch.instruction.hasMetadata(LLVMContext::MD_unpredictable))
    return branch.llvm_probability;
  return std::nullopt;
}

void write_weights(Module& module, const trees::Ensemble& model, bool all_sites) {
  LLVMContext& context = module.getContext();
  const bool remarks = context.getLLVMRemarkStreamer() ||
                       context.getDiagHandlerPtr()->isPassedOptRemarkEnabled(pass_name);
  describe_branches(module, [&](const DescribedBranch& branch) {
    const Function& function = *branch.instruction.getFunction();
    if (function.hasOptNone() || function.hasFnAttribute(Attribute::Naked) ||
        hinted_probability(branch))
      return;
    if (!all_sites && branch.safeguards.loop_probability) return;
    float probability = std::clamp(trees::predict(model, branch.features), 0.F, 1.F);
    if (!all_sites) probability = branch.safeguards.apply(probability);
    set_weights(branch.instruction, probability);
    if (remarks) remark(branch, probability);
  });
}

}  // namespace cyclecast::branch
