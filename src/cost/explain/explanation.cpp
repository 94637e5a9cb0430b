#include "analysis/explanation.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "analysis/advice.h"
#include "analysis/critical_chain.h"
#include "analysis/doubts.h"
#include "analysis/timeline.h"
#include "cost/bounds/ports.h"
#include "support/error.h"
#include "x86/forms.h"

namespace cyclecast::cost {
namespace {

/// The step's work on each group of ports, with what its operands or neighbours add.
std::map<std::uint8_t, float> work_of(const Step& step, const CpuModel& cpu) {
  std::map<std::uint8_t, float> work;
  for (const auto& [group, cycles] : cpu.cost(step.port_row).uses) work[group] += cycles;
  // Work that only some iterations have is in the pressures and the remarks, so counts stay whole.
  if (step.extra_share == 1)
    for (const auto& [group, cycles] : cpu.cost(step.extra_row).uses) work[group] += cycles;
  std::erase_if(work, [](const auto& use) { return use.second <= 0; });
  return work;
}

void add_ports(const Step& step, const CpuModel& cpu, ExplainedInstruction& instruction) {
  for (const auto& [group, cycles] : work_of(step, cpu)) {
    const PortSet ports = cpu.port_sets()[group];
    if (ports & cpu.held_units) {
      const bool is_divider = cpu.name_of(ports).find("Div") != std::string::npos;
      instruction.remarks.push_back(is_divider
                                        ? fmt::format("holds the divider for {:.3g} cycles", cycles)
                                        : fmt::format("at most one in {:.3g} cycles", cycles));
    } else {
      instruction.ports +=
          fmt::format("{}{}{}", instruction.ports.empty() ? "" : " + ",
                      cycles == 1 ? "" : fmt::format("{:.3g}*", cycles), cpu.name_of(ports));
    }
  }
}

std::vector<std::string> remarks_on(const x86::Instruction& instruction, const Step& step,
                                    const CpuModel& cpu) {
  const FormCost& cost = cpu.cost(cpu.row_of(instruction.form));
  const bool waits_for_destination = step.destination_latency >= 0;
  const bool is_forwarded = step.forwarded_from != x86::location::none;
  const bool stalls = is_forwarded && step.forwarding_latency == cpu.parameters.failed_forwarding;
  const bool is_idiom = instruction.has(x86::same_sources) &&
                        (cost.idiom == Idiom::zero || cost.idiom == Idiom::independent);
  const auto has_extra = [&](ExtraWork work) {
    return step.extra_row != CpuModel::no_row && step.extra_row == cpu.row_of(work);
  };
  const std::pair<bool, std::string_view> candidates[] = {
      {is_idiom && cost.idiom == Idiom::zero, "zero idiom"},
      {is_idiom && cost.idiom != Idiom::zero, "does not wait for its register"},
      {step.micro_ops == 0, "fused with the jump"},
      {!instruction.has(x86::loads | x86::stores) && instruction.read != 0 &&
           instruction.written != 0 && !is_idiom && cost.idiom != Idiom::addition &&
           step.latency < 0.5F,
       "eliminated"},
      {cost.idiom == Idiom::addition && step.latency < cost.latency, "added in the renamer"},
      {has_extra(ExtraWork::integer_move) || has_extra(ExtraWork::vector_move),
       "a move to itself is not eliminated"},
      {has_extra(ExtraWork::split_load) && step.extra_share == 1, "crosses a cache line"},
      {has_extra(ExtraWork::split_load) && step.extra_share < 1, "crosses a cache line at times"},
      {has_extra(ExtraWork::stack_sync), "waits for rsp to be brought up to date"},
      {waits_for_destination && instruction.has(x86::merges), "merges into its destination"},
      {waits_for_destination && !instruction.has(x86::merges | x86::reads_destination),
       "false dependence"},
      {is_forwarded && !stalls, "loads what was stored"},
      {stalls, "store forwarding fails"},
      {instruction.has(x86::has_assumed_latency), "assumed latency"},
      {cost.is_placeholder, "placeholder cost"}};
  std::vector<std::string> remarks;
  for (const auto& [applies, remark] : candidates)
    if (applies) remarks.emplace_back(remark);
  return remarks;
}

/// The groups that the block uses, and the busiest set of all.
std::vector<PortPressure> pressures_that_matter(const Renamed& renamed, const CpuModel& cpu) {
  const std::vector<float> pressures = port_pressures(renamed, cpu);
  std::set<std::size_t> sets = {
      static_cast<std::size_t>(std::ranges::max_element(pressures) - pressures.begin())};
  for (const Step& step : renamed.steps)
    for (const auto& [group, cycles] : work_of(step, cpu)) sets.insert(group);
  std::vector<PortPressure> listed;
  for (const std::size_t set : sets)
    if (pressures[set] > 0) listed.push_back({cpu.name_of(cpu.port_sets()[set]), pressures[set]});
  std::ranges::stable_sort(listed, std::greater(), &PortPressure::cycles);
  return listed;
}

/// The first pass only finds what an iteration leaves to the next.
void add_dependences(std::span<const Step> steps, std::span<ExplainedInstruction> instructions) {
  std::array<std::optional<std::size_t>, location_count> writers;
  for (const bool is_steady : {false, true}) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Step& step = steps[i];
      std::set<std::size_t> waits_for;
      const auto reads = [&](x86::Location where) {
        if (where >= first_earlier_store) where -= store_slots;
        if (writers[where]) waits_for.insert(*writers[where]);
      };
      std::ranges::for_each(step.operands.sources, reads);
      std::ranges::for_each(
          std::array{step.operands.base, step.operands.index, step.forwarded_from}, reads);
      if (step.destination_latency >= 0) reads(step.operands.destination);
      for (const x86::Location result : step.operands.results) writers[result] = i;
      writers[step.store] = i;
      if (is_steady) instructions[i].waits_for.assign(waits_for.begin(), waits_for.end());
    }
  }
}

/// A block is cut out of its function, so the address that a jump or a call holds means nothing.
std::string text_of(ByteView code, const x86::Instruction& instruction, bool closes_loop) {
  std::string text = x86::disassemble(code);
  if (!instruction.has(x86::direct_jump) && !text.starts_with("call 0x")) return text;
  return text.substr(0, text.rfind(' ')) + (closes_loop ? " top" : " elsewhere");
}

void assume_latencies(const ExplainOptions& options, std::span<x86::Instruction> block) {
  std::map<std::size_t, std::uint16_t> unused = options.assumed_latencies;
  for (std::size_t i = 0, offset = 0; i < block.size(); offset += block[i++].length) {
    const auto latency = unused.extract(offset);
    if (!latency) continue;
    block[i].traits |= x86::has_assumed_latency;
    block[i].assumed_latency = latency.mapped();
  }
  if (!unused.empty())
    fail("byte offset {}: a latency is assumed there, but no instruction starts there",
         unused.begin()->first);
}

void add_instructions(ByteView code, const Analysis& analysis, const CpuModel& cpu,
                      Explanation& explanation) {
  const x86::Block block = analysis.renamed.block;
  const std::vector<bool> critical = critical_chain(analysis, cpu.parameters);
  for (std::size_t i = 0, offset = 0; i < block.size(); offset += block[i++].length) {
    const Step& step = analysis.renamed.steps[i];
    const float load = step.forwarded_from != x86::location::none
                           ? step.forwarding_latency
                           : std::max(step.load_latency, 0.0F);
    const bool closes_loop = analysis.renamed.mode == Mode::loop && i + 1 == block.size();
    explanation.instructions.push_back(
        {.offset = offset,
         .text = text_of(code.subspan(offset), block[i], closes_loop),
         .form = std::string(x86::forms()[block[i].form].name),
         .micro_ops = step.micro_ops,
         .latency = load + step.latency,
         .layer = cpu.layer_of(block[i].form),
         .is_placeholder = cpu.cost(cpu.row_of(block[i].form)).is_placeholder,
         .is_critical = critical[i],
         .remarks = remarks_on(block[i], step, cpu)});
    add_ports(step, cpu, explanation.instructions.back());
    if (critical[i]) explanation.critical_chain.push_back(i);
    // A chain through a register avoids the load, and would otherwise not seem to add up.
    if (critical[i] && load > 0 && step.latency > 0)
      explanation.instructions.back().remarks.push_back(
          fmt::format("{:.3g} without the load", step.latency));
  }
  add_dependences(analysis.renamed.steps, explanation.instructions);
}

}  // namespace

Explanation explain(ByteView code, std::vector<x86::Instruction> block, const CpuModel& cpu,
                    const ExplainOptions& options, Workspace& workspace) {
  assume_latencies(options, block);
  Explanation explanation{.notes = doubts_about(block, options.mode, cpu, workspace)};
  Analysis analysis;
  analyse(block, options.mode, cpu, workspace, analysis);
  explanation.prediction = analysis.prediction;
  for (std::size_t i = 0; i < bound_count; ++i)
    explanation.bounds.push_back({bottleneck_at(i), analysis.bounds[i]});
  explanation.contention = analysis.prediction.cycles - std::ranges::max(analysis.bounds);
  explanation.port_pressures = pressures_that_matter(analysis.renamed, cpu);
  explanation.chain_is_carried = analysis.bounds[index_of(Bottleneck::dependences)] > 0;
  add_instructions(code, analysis, cpu, explanation);
  add_advice(explanation);
  if (options.timeline) explanation.timeline = simulate(analysis, cpu, options.iterations);
  return explanation;
}

}  // namespace cyclecast::cost
