#include "branch/weights.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <numeric>

#include "branch/abstention.h"
#include "branch/block_counts.h"
#include "branch/sites.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

constexpr const char* pass_name = "cyclecast";

Shares switch_shares(const DescribedSite& site, const trees::Ensemble& model) {
  const auto targets = successors(&site.instruction);
  DenseMap<const BasicBlock*, double> edges, per_edge;
  for (const BasicBlock* target : targets) ++edges[target];
  for (const auto [index, target] : enumerate(site.targets))
    if (!target.is_avoided)
      per_edge[target.block] = trees::predict(model, site.row(index)) / edges[target.block];
  Shares shares;
  for (const BasicBlock* target : targets) shares.push_back(per_edge[target]);
  return shares;
}

Shares predicted_shares(const DescribedSite& site, const trees::Ensemble& model, bool all_sites) {
  if (site.site_class == SiteClass::multiway) return switch_shares(site, model);
  float probability = std::clamp(trees::predict(model, site.rows), 0.F, 1.F);
  if (all_sites) return {probability, 1 - probability};
  probability = site.safeguards.apply(probability);
  if (!site.safeguards.first_return &&
      abstains(site.site_class, probability, site.llvm_probability))
    return {};
  return {probability, 1 - probability};
}

/// They need not add up to 1, and are empty for no opinion.
Shares shares_of(const DescribedSite& site, const WeightSources& from) {
  switch (from.of_class[static_cast<int>(site.site_class)]) {
    case Source::none: break;
    case Source::llvm:
      if (!is_conditional_branch(site.site_class)) break;
      return {site.llvm_probability, 1 - site.llvm_probability};
    case Source::direction: return predicted_shares(site, from.model.direction, from.all_sites);
    case Source::when_hot: return predicted_shares(site, from.model.when_hot, from.all_sites);
    case Source::counts: return to_vector_of<double, 2>(from.counts.lookup(&site.instruction));
  }
  return {};
}

void set_weights(Instruction& site, const Shares& probabilities) {
  constexpr long total = 1 << 20;
  SmallVector<std::uint32_t> weights;
  for (const double probability : probabilities)
    weights.push_back(std::clamp(std::lround(probability * total), 1L, total - 1));
  site.setMetadata(LLVMContext::MD_prof, MDBuilder(site.getContext()).createBranchWeights(weights));
}

void remark(const DescribedSite& site, const Shares& probabilities) {
  const auto percent = [](double share) { return formatv("{0:F1}%", 100 * share).str(); };
  using Argument = DiagnosticInfoOptimizationBase::Argument;
  OptimizationRemark text(pass_name, "Predicted", &site.instruction);
  if (const auto* choice = dyn_cast<SwitchInst>(&site.instruction)) {
    const std::size_t likeliest = max_element(probabilities) - probabilities.begin();
    std::string outcome = "the default";
    for (const auto& entry : choice->cases())
      if (entry.getSuccessorIndex() == likeliest)
        outcome = "case " + toString(entry.getCaseValue()->getValue(), 10, /*Signed=*/true);
    text << outcome << " likeliest, with probability "
         << Argument("Probability", percent(probabilities[likeliest]));
  } else {
    text << "condition true with probability " << Argument("Probability", percent(probabilities[0]))
         << " (LLVM: " << Argument("LLVM", percent(site.llvm_probability)) << ")";
  }
  site.instruction.getContext().diagnose(text);
}

}  // namespace

std::optional<float> hinted_probability(const DescribedSite& site) {
  if (SmallVector<std::uint32_t> weights; extractBranchWeights(site.instruction, weights)) {
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    return sum == 0 ? 0.5 : weights[0] / sum;
  }
  if (site.leads_to_cold_call || site.instruction.hasMetadata(LLVMContext::MD_unpredictable))
    return site.llvm_probability;
  return std::nullopt;
}

void write_weights(Module& module, const WeightSources& sources, FunctionFilter only) {
  LLVMContext& context = module.getContext();
  const bool remarks = context.getLLVMRemarkStreamer() ||
                       context.getDiagHandlerPtr()->isPassedOptRemarkEnabled(pass_name);
  DenseMap<const Function*, unsigned> sites_seen;
  const auto is_skipped = [&](const Function& function) {
    return sources.skipped &&
           sources.skipped->match(
               (function.getName() + "#" + Twine(sites_seen[&function]++)).str());
  };
  const auto write = [&](const DescribedSite& site) {
    const Function& function = *site.instruction.getFunction();
    if (is_skipped(function) || function.hasOptNone() ||
        function.hasFnAttribute(Attribute::Naked) || hinted_probability(site))
      return;
    Shares shares = shares_of(site, sources);
    if (shares.size() < 2 || !normalize(shares)) return;
    set_weights(site.instruction, shares);
    if (remarks) remark(site, shares);
  };
  describe_sites(module, write, only);
}

}  // namespace cyclecast::branch
