#include "cost/explain/losses.h"

#include <fmt/format.h>

#include "cost/explain/advice.h"
#include "cost/simulator/clock.h"
#include "x86/forms.h"

namespace cyclecast::cost {
namespace {

struct Relief {
  const char* cause;
  void (*apply)(Parameters&);
};

/// Each is applied on top of those before it, so the losses add up.
constexpr Relief reliefs[] = {
    {"micro-ops that are assigned to a busy port",
     [](Parameters& core) {
       core.binds_integer_ports = core.binds_vector_ports = core.binds_memory_ports = 0;
     }},
    {"runs of one kind of instruction, which end a rename group early",
     [](Parameters& core) { core.limits_dispatch = 0; }},
    {"a full scheduler",
     [](Parameters& core) {
       core.scheduler_size = core.vector_scheduler_size = core.memory_scheduler_size = 0;
     }},
    {"a lack of physical registers",
     [](Parameters& core) { core.integer_registers = core.vector_registers = 0; }},
    {"a full load or store queue",
     [](Parameters& core) { core.load_queue = core.store_queue = 0; }},
    {"a full reorder buffer", [](Parameters& core) { core.window = Queue::max_size; }},
    {"gaps in the front end's delivery",
     [](Parameters& core) {
       core.fetch_bytes = 128;
       core.predecode_width = core.decode_width = core.op_cache_width = 64;
       core.op_cache_window = core.one_complex_decoder = core.length_prefix_stall =
           core.loop_rounding = 0;
       core.taken_branch = core.inner_taken_branch = core.call_and_return = 0;
     }},
    {"loads that wait for a store to leave",
     [](Parameters& core) { core.failed_forwarding_interval = core.forwarding_interval = 0; }},
};

/// AVX's scalar conversions and roots take their upper lanes from a register that they name.
bool copies_upper_lanes(const x86::Instruction& instruction) {
  std::string_view name = x86::forms()[instruction.form].name;
  if (name.starts_with("evex ")) name.remove_prefix(std::string_view("evex ").size());
  return std::ranges::any_of(std::array{"vcvtsi2s", "vcvtusi2s", "vcvtss2sd", "vcvtsd2ss", "vsqrts",
                                        "vrounds", "vrcpss", "vrsqrtss"},
                             [&](const char* start) { return name.starts_with(start); });
}

bool has_false_dependence(const x86::Instruction& instruction, const Step& step) {
  return step.destination_latency >= 0 &&
         (!instruction.has(x86::reads_destination) || copies_upper_lanes(instruction));
}

const char* fix_for(const x86::Instruction& instruction) {
  if (copies_upper_lanes(instruction))
    return "If the upper lanes are not needed, take them from a register that the code never "
           "writes";
  if (instruction.has(x86::merges))
    return "If the rest of that register is not needed, clear it first with xor";
  return "Clear that register first with xor";
}

/// The cycles if each of these instructions got a cleared register, at the price of one micro-op.
float cycles_without(std::span<const std::size_t> cut, const Analysis& analysis,
                     const CpuModel& cpu, CoreWorkspace& workspace) {
  std::vector<Step> steps(analysis.renamed.steps.begin(), analysis.renamed.steps.end());
  for (const std::size_t i : cut) {
    steps[i].destination_latency = never;
    steps[i].slots += !copies_upper_lanes(analysis.renamed.block[i]);
  }
  Analysis changed = analysis;
  changed.renamed.steps = steps;
  return simulate(changed, cpu, cpu.parameters, workspace);
}

}  // namespace

std::vector<Loss> find_losses(const Analysis& analysis, const CpuModel& cpu, float cycles,
                              CoreWorkspace& workspace) {
  // Less than this is within the simulation's noise.
  const float least = std::max(0.005F * cycles, 0.005F);
  const float bound = analysis.largest_bound;
  std::vector<Loss> losses;
  Parameters core = cpu.parameters;
  for (const auto& [cause, apply] : reliefs) {
    if (cycles - bound < least) break;
    apply(core);
    const float relieved = std::max(simulate(analysis, cpu, core, workspace), bound);
    if (cycles - relieved >= least)
      losses.push_back({cause, std::exchange(cycles, relieved) - relieved});
  }
  if (cycles - bound >= least)
    losses.push_back({analysis.renamed.traits & x86::fences
                          ? "waiting at a fence"
                          : "ready micro-ops that need the same port",
                      cycles - bound});
  std::ranges::stable_sort(losses, std::greater(), &Loss::cycles);
  return losses;
}

std::string advise_on_false_dependences(const Analysis& analysis, const CpuModel& cpu, float cycles,
                                        std::span<const ExplainedInstruction> instructions,
                                        CoreWorkspace& workspace) {
  constexpr std::size_t most_tried = 64;
  const Renamed& renamed = analysis.renamed;
  std::vector<std::size_t> cut;
  for (std::size_t i = 0; i < renamed.steps.size(); ++i)
    if (has_false_dependence(renamed.block[i], renamed.steps[i])) cut.push_back(i);
  if (cut.empty()) return "";
  float best = cycles_without(cut, analysis, cpu, workspace);
  // Keep only those that matter.
  for (std::size_t i = cut.size() <= most_tried ? cut.size() : 0; i-- > 0 && cut.size() > 1;) {
    std::vector<std::size_t> others = cut;
    others.erase(others.begin() + i);
    const float without = cycles_without(others, analysis, cpu, workspace);
    if (without <= 1.005F * best) std::tie(cut, best) = std::pair(others, without);
  }
  if (best > cycles / least_speed_up) return "";
  const std::string more =
      cut.size() == 1 ? "" : fmt::format(", and so do {} more at offsets", cut.size() - 1);
  std::vector<std::size_t> offsets;
  for (const std::size_t i :
       std::span(cut).subspan(1, std::min<std::size_t>(cut.size() - 1, most_tried)))
    offsets.push_back(instructions[i].offset);
  return fmt::format(
      "`{}` at offset {} has a false dependence: it waits for its register's old value{}{}{}. {}: "
      "{:.2f} cycles.",
      instructions[cut.front()].text, instructions[cut.front()].offset, more,
      more.empty() ? "" : " ", fmt::join(offsets, ", "), fix_for(renamed.block[cut.front()]), best);
}

}  // namespace cyclecast::cost
