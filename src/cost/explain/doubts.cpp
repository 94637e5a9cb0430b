#include "cost/explain/doubts.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "cost/explain/critical_chain.h"
#include "cost/model/registry.h"
#include "x86/forms.h"

namespace cyclecast::cost {
namespace {

float latency_of(const Step& step) { return step.latency + std::max(step.load_latency, 0.0F); }

/// How much of the bottleneck each step's cost makes up, in any unit. A bound that only counts
/// instructions or accesses does not depend on their costs.
std::vector<float> parts_of_bottleneck(const Analysis& analysis, const CpuModel& cpu) {
  const std::span<const Step> steps = analysis.renamed.steps;
  std::vector<float> parts(steps.size());
  switch (analysis.prediction.bottleneck) {
    case Bottleneck::ports: {
      const std::vector<float> pressures = port_pressures(analysis.renamed, cpu);
      const std::size_t busiest = std::ranges::max_element(pressures) - pressures.begin();
      for (std::size_t i = 0; i < steps.size(); ++i)
        parts[i] = cpu.work(steps[i].port_row, busiest / CpuModel::sets_in_block)
                       .sets[busiest % CpuModel::sets_in_block];
      break;
    }
    case Bottleneck::dependences:
    case Bottleneck::window: {
      const std::vector<bool> critical = critical_chain(analysis, cpu.parameters);
      for (std::size_t i = 0; i < steps.size(); ++i)
        if (critical[i]) parts[i] = latency_of(steps[i]);
      break;
    }
    case Bottleneck::decode:
    case Bottleneck::op_cache:
    case Bottleneck::rename:
      // Every instruction takes one slot, so only further slots are uncertain.
      for (std::size_t i = 0; i < steps.size(); ++i)
        parts[i] = std::max(steps[i].micro_ops - 1, 0.0F);
      parts.push_back(steps.size());
      break;
    default: break;
  }
  return parts;
}

using FormNames = std::set<std::string_view>;

FormNames deciding_inferred_forms(const Analysis& analysis, const CpuModel& cpu) {
  const x86::Block block = analysis.renamed.block;
  const auto is_inferred = [&](const x86::Instruction& instruction) {
    return cpu.layer_of(instruction.form) == Layer::inferred;
  };
  // A model that has no measurements of its CPU says so once, in its source or its note.
  const bool is_measured =
      cpu.identity.note.empty() && !cpu.identity.source.starts_with(llvm_source);
  if (!is_measured || std::ranges::none_of(block, is_inferred)) return {};
  // Finding the critical chain is slow, and needless if the inferred steps are too quick to matter.
  if (analysis.prediction.bottleneck == Bottleneck::dependences) {
    float most = 0;
    for (std::size_t i = 0; i < block.size(); ++i)
      if (is_inferred(block[i])) most += latency_of(analysis.renamed.steps[i]);
    if (3 * most < analysis.bounds[Bottleneck::dependences]) return {};
  }
  const std::vector<float> parts = parts_of_bottleneck(analysis, cpu);
  FormNames forms;
  float inferred = 0;
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (parts[i] == 0 || !is_inferred(block[i])) continue;
    inferred += parts[i];
    forms.insert(x86::forms()[block[i].form].name);
  }
  return 3 * inferred < std::reduce(parts.begin(), parts.end()) ? FormNames() : forms;
}

std::string some_of(const FormNames& forms) {
  constexpr std::size_t most = 3;
  const auto end = std::next(forms.begin(), std::min(forms.size(), most));
  return fmt::format("`{}`{}", fmt::join(forms.begin(), end, "`, `"),
                     forms.size() > most ? fmt::format(" and {} more", forms.size() - most) : "");
}

}  // namespace

std::vector<std::string> doubts_about(const Analysis& analysis, const CpuModel& cpu) {
  FormNames assumed, placeholders;
  for (const x86::Instruction& instruction : analysis.renamed.block) {
    const std::string_view name = x86::forms()[instruction.form].name;
    if (instruction.has(x86::has_assumed_latency)) assumed.insert(name);
    if (cpu.cost(cpu.row_of(instruction.form)).is_placeholder) placeholders.insert(name);
  }
  std::vector<std::string> notes;
  if (std::ranges::any_of(analysis.renamed.block, is_gather)) {
    if (cpu.parameters.gather_delay > 0)
      notes.emplace_back(
          "Assumed: microcode with the Downfall update, with which each gather waits for all "
          "earlier instructions.");
    else if (!cpu.identity.microcode.empty())
      notes.emplace_back(
          "Assumed: microcode without the Downfall update, which makes gathers several times "
          "slower.");
  }
  if (!assumed.empty())
    notes.push_back(fmt::format("Assumed: the latency that was given for {}.", some_of(assumed)));
  if (!placeholders.empty())
    notes.push_back(fmt::format("The model has only a placeholder, not a measured cost, for {}.",
                                some_of(placeholders)));
  else if (const FormNames forms = deciding_inferred_forms(analysis, cpu); !forms.empty())
    notes.push_back(fmt::format(
        "The bottleneck rests on costs that are inferred, not measured: {}.", some_of(forms)));
  return notes;
}

}  // namespace cyclecast::cost
