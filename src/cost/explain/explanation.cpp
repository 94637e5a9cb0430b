#include "cost/explain/explanation.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "cost/bounds/ports.h"
#include "cost/explain/advice.h"
#include "cost/explain/critical_chain.h"
#include "cost/explain/doubts.h"
#include "cost/explain/losses.h"
#include "cost/explain/timeline.h"
#include "cost/simulator/workspace.h"
#include "support/error.h"
#include "x86/forms.h"

namespace cyclecast::cost {
namespace {

void add_ports(Step step, PortSet closed, const CpuModel& cpu, ExplainedInstruction& instruction) {
  // Work that only some iterations have is in the pressures and the remarks, so counts stay whole.
  if (step.extra_share < 1) step.extra_row = CpuModel::no_row;
  for_each_use(step.port_row, step, closed, cpu, [&](PortSet ports, float cycles) {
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
  });
}

/// An instruction that is labelled as measured may still have ports that only fit its throughput.
bool has_guessed_ports(const Step& step, const CpuModel& cpu) {
  const FormCost& cost = cpu.cost(step.port_row);
  return cost.layer == Layer::measured && !cost.has_measured_ports && cost.uses != PortUses{};
}

std::vector<CoreParameter> parameters_behind(Bottleneck bottleneck, const CpuModel& cpu) {
  using enum Bottleneck;
  static constexpr std::pair<Bottleneck, std::string_view> names[] = {
      {predecode, "fetch_bytes"},
      {predecode, "predecode_width"},
      {decode, "decode_width"},
      {op_cache, "op_cache_width"},
      {branches, "taken_branch"},
      {Bottleneck::rename, "rename_width"},
      {stores, "same_chunk_store"},
      {stores, "other_chunk_store"},
      {store_forwarding, "failed_forwarding_interval"},
      {window, "window"}};
  std::vector<CoreParameter> parameters;
  for (const auto& [kind, name] : names) {
    if (kind != bottleneck) continue;
    const auto layer = cpu.parameter_layers.find(name);
    parameters.push_back(
        {std::string(name),
         cpu.parameters.*std::ranges::find(all_parameters(), name, &ParameterInfo::name)->member,
         layer == cpu.parameter_layers.end() ? Layer::inferred : layer->second});
  }
  return parameters;
}

std::vector<std::string> remarks_on(const x86::Instruction& instruction, const Step& step,
                                    const CpuModel& cpu) {
  const FormCost& cost = cpu.cost(cpu.row_of(instruction.form));
  const bool waits_for_destination = step.destination_latency >= 0;
  const bool is_forwarded = step.forwarded_from != x86::location::none;
  const bool stalls = step.fails_to_forward;
  const bool is_idiom = instruction.has(x86::same_sources) &&
                        (cost.idiom == Idiom::zero || cost.idiom == Idiom::independent);
  const auto has_extra = [&](ExtraWork work) {
    return step.extra_row != CpuModel::no_row && step.extra_row == cpu.row_of(work);
  };
  const std::pair<bool, std::string_view> candidates[] = {
      {is_idiom && cost.idiom == Idiom::zero, "zero idiom"},
      {is_idiom && cost.idiom != Idiom::zero, "does not wait for its register"},
      {step.is_fused && instruction.fusion != x86::fuses_never, "fused with the jump"},
      {step.is_fused && instruction.fusion == x86::fuses_never, "fused with the next"},
      {step.changes_vector_state && (instruction.vector_use & x86::legacy_sse),
       "legacy SSE after AVX: saves the upper halves"},
      {step.changes_vector_state && (instruction.vector_use & x86::avx),
       "AVX after legacy SSE: restores the upper halves"},
      {!instruction.has(x86::loads | x86::stores) && instruction.read != 0 &&
           instruction.written != 0 && !is_idiom && cost.idiom != Idiom::addition &&
           step.latency < 0.5F,
       "eliminated"},
      {cost.idiom == Idiom::addition && step.latency < cost.latency, "added in the renamer"},
      {has_extra(ExtraWork::integer_move) || has_extra(ExtraWork::vector_move),
       "a move to itself is not eliminated"},
      {has_extra(ExtraWork::split_load) && step.extra_share == 1, "crosses a cache line"},
      {has_extra(ExtraWork::split_load) && step.extra_share < 1, "sometimes crosses a cache line"},
      {has_extra(ExtraWork::stack_sync), "waits for a stack-engine update of rsp"},
      {waits_for_destination && instruction.has(x86::merges), "merges into its destination"},
      {waits_for_destination && !instruction.has(x86::merges | x86::reads_destination),
       "false dependence"},
      {is_forwarded && !stalls, "loads what was stored"},
      {stalls, "store forwarding fails"},
      {instruction.has(x86::has_assumed_latency), "assumed latency"},
      {has_guessed_ports(step, cpu), "ports inferred"},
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
    for_each_use(step.port_row, step, 0, cpu, [&](PortSet ports, float) {
      sets.insert(std::ranges::find(cpu.port_sets(), ports) - cpu.port_sets().begin());
    });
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

/// The longest time from a register operand to the result. A measured load and operation can take
/// less together than apart, so this may be more than the step's `latency`.
float latency_from_registers(const Step& step) {
  float longest = step.destination_latency;
  for (std::size_t i = 0; i < step.source_delays.size(); ++i)
    if (step.operands.sources[i] != x86::location::none)
      longest = std::max(longest, step.latency + step.source_delays[i]);
  return longest >= 0 ? longest : step.latency;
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
         // An addition in the renamer takes a tiny fraction of a cycle on average.
         .latency = std::round((load + step.latency) * 100) / 100,
         .layer = cpu.layer_of(block[i].form),
         .is_placeholder = cpu.cost(cpu.row_of(block[i].form)).is_placeholder,
         .is_critical = critical[i],
         .remarks = remarks_on(block[i], step, cpu)});
    add_ports(step, closed_port(block[i], analysis.renamed, cpu.parameters), cpu,
              explanation.instructions.back());
    if (critical[i]) explanation.critical_chain.push_back(i);
    // A chain through a register avoids the load, and would otherwise not seem to add up.
    std::vector<std::string>& remarks = explanation.instructions.back().remarks;
    if (const float latency = latency_from_registers(step); critical[i] && load > 0 && latency > 0)
      remarks.push_back(fmt::format("{:.3g} without the load", latency));
    if (analysis.renamed.callee_returns > 0 && block[i].is_call())
      remarks.emplace_back("with the callee's return");
  }
  add_dependences(analysis.renamed.steps, explanation.instructions);
}

}  // namespace

Explanation explain(ByteView code, std::vector<x86::Instruction> block, const CpuModel& cpu,
                    const ExplainOptions& options, Workspace& workspace) {
  assume_latencies(options, block);
  auto& own = static_cast<CoreWorkspace&>(workspace);
  Analysis analysis;
  analyse({block, options.mode, options.address}, cpu, own, analysis);
  Explanation explanation{.prediction = analysis.prediction, .notes = doubts_about(analysis, cpu)};
  const float pace = simulate(analysis, cpu, cpu.parameters, own);
  if (cpu.simulates()) {
    explanation.prediction.cycles = pace;
    explanation.losses = find_losses(analysis, cpu, pace, own);
  }
  for (std::size_t i = 0; i < bound_count; ++i)
    explanation.bounds.push_back({static_cast<Bottleneck>(i), analysis.bounds.cycles[i]});
  explanation.contention = explanation.prediction.cycles - analysis.largest_bound;
  explanation.parameters = parameters_behind(analysis.prediction.bottleneck, cpu);
  explanation.port_pressures = pressures_that_matter(analysis.renamed, cpu);
  explanation.chain_is_carried = has_carried_chain(analysis);
  add_instructions(code, analysis, cpu, explanation);
  add_advice(analysis.renamed, cpu, explanation);
  if (const std::string advice =
          advise_on_false_dependences(analysis, cpu, pace, explanation.instructions, own);
      !advice.empty())
    explanation.advice += ' ' + advice;
  if (options.timeline)
    explanation.timeline = timeline_of(analysis, cpu, pace, options.iterations, own);
  return explanation;
}

}  // namespace cyclecast::cost
