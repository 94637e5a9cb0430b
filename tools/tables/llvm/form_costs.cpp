#include "tables/llvm/form_costs.h"

#include <algorithm>
#include <numeric>

#include "tables/renaming.h"
#include "x86/features.h"

namespace cyclecast::tables {
namespace {

using cost::FormCost;
using cost::PortSet;

/// The latency that LLVM gives to system and microcoded instructions that nobody has measured.
constexpr unsigned llvm_placeholder_latency = 100;
/// Guesses for what LLVM costs as if it had no prefix, or not at all.
constexpr unsigned locked_cycles = 18;
constexpr unsigned repeated_cycles = 30;

class Extractor {
 public:
  explicit Extractor(const LlvmTable& source) : source_(source), model_(source.name) {
    table_.ports = model_.port_names();
    // LLVM has no port for instructions that stall the whole core.
    serial_port_ = PortSet{1} << table_.ports.size();
    table_.ports.emplace_back("Serial");
    table_.groups = {serial_port_};
  }

  FormCost cost_of(const Sample& sample) {
    const Schedule schedule = schedule_of(sample);
    FormCost cost{.micro_ops = rename_slots(sample, schedule)};
    cost.is_placeholder = !schedule.uses.empty() && schedule.uses.front().first == serial_port_;
    split_latency(sample, schedule, cost);
    for (std::size_t i = 0; i < std::min(schedule.uses.size(), cost.uses.size()); ++i)
      cost.uses[i] = {group_of(schedule.uses[i].first), schedule.uses[i].second};
    return cost;
  }

  LlvmCosts& table() { return table_; }

 private:
  Schedule known(const char* hex) const { return model_.schedule(from_hex(hex)).value(); }

  Schedule placeholder(unsigned cycles) const { return {1, cycles, 0, {{serial_port_, cycles}}}; }

  Schedule schedule_of(const Sample& sample) const {
    const std::string& name = sample.name;
    // The stack engine leaves only the store or the load.
    if (name == "push r64" || name.starts_with("push imm")) return known("48890e");
    if (name == "pop r64") return known("488b0e");
    if (name.starts_with("endbr") || name.starts_with("rdssp")) return known("90");
    if (name.starts_with("lock ") || name.starts_with("xchg m")) return placeholder(locked_cycles);
    if (name.starts_with("rep ")) return placeholder(repeated_cycles);
    const std::optional<Schedule> schedule = model_.schedule(sample.bytes);
    if (schedule && schedule->latency != llvm_placeholder_latency) return *schedule;
    return placeholder(llvm_placeholder_latency);
  }

  float rename_slots(const Sample& sample, const Schedule& schedule) const {
    float slots = schedule.micro_ops;
    if (source_.counts_unfused && sample.instruction.has(x86::loads | x86::stores)) {
      // LLVM's own count fuses some and not others, but its ports are consistent.
      float unfused = 0;
      for (const auto& [ports, cycles] : schedule.uses) unfused += cycles;
      slots = std::min(slots, unfused - sample.instruction.has(x86::loads) -
                                  sample.instruction.has(x86::stores));
    }
    return std::max(slots, 1.0F);
  }

  /// LLVM's latency runs from the address through the load, the operation and the store.
  void split_latency(const Sample& sample, const Schedule& schedule, FormCost& cost) const {
    const x86::Instruction& instruction = sample.instruction;
    const bool has_old_value = sample.has_old_value();
    const ZydisInstructionCategory category = sample.decoded.info.meta.category;
    const bool only_moves =
        !has_old_value && (category == ZYDIS_CATEGORY_DATAXFER || category == ZYDIS_CATEGORY_PUSH ||
                           category == ZYDIS_CATEGORY_POP || category == ZYDIS_CATEGORY_BROADCAST);
    const float total = schedule.latency;
    cost.latency = total;
    if (instruction.has(x86::loads | x86::stores)) {
      const float plain_load = known(instruction.has(x86::vector) ? "0f280e" : "488b0e").latency;
      const float load = schedule.read_advance > 0 ? schedule.read_advance : plain_load;
      const float rest = total - instruction.has(x86::loads) * load - instruction.has(x86::stores);
      cost.latency = only_moves && !sample.name.starts_with("xchg") ? 0 : std::max(rest, 1.0F);
      if (instruction.has(x86::loads))
        cost.load_latency = cost.latency == 0 ? std::max(total, 1.0F) : load;
    }
    if (has_old_value) cost.destination_latency = cost.latency;
  }

  std::uint8_t group_of(PortSet ports) {
    const std::size_t group = std::ranges::find(table_.groups, ports) - table_.groups.begin();
    if (group == table_.groups.size()) table_.groups.push_back(ports);
    return group;
  }

  const LlvmTable& source_;
  SchedulingModel model_;
  LlvmCosts table_;
  PortSet serial_port_;
};

bool has_false_dependence(const Sample& sample, const LlvmCpu& cpu) {
  const auto has = [&](std::string_view quirk) { return std::ranges::count(cpu.features, quirk); };
  return (sample.is_like({"popcnt"}) && has("false-deps-popcnt")) ||
         (sample.is_like({"lzcnt", "tzcnt"}) && has("false-deps-lzcnt-tzcnt"));
}

void add_renaming(const Sample& sample, const Core& core, const LlvmCpu& cpu, FormCost& cost) {
  if (is_eliminated(sample, core)) cost = {};
  if (has_false_dependence(sample, cpu)) cost.destination_latency = cost.latency;
  // LLVM holds the ports for two cycles to allow one store a cycle. The store bound knows better.
  if (core.parameters.same_chunk_store < 1 && sample.name.starts_with("mov m"))
    for (cost::PortUse& use : cost.uses) use.cycles = std::min(use.cycles, 1.0F);
  cost.idiom = idiom_of(sample, core);
  cost.domain = domain_of(sample, cost);
}

}  // namespace

LlvmCosts extract_costs(const LlvmTable& table, const Core& core, const LlvmCpu& cpu,
                        const Samples& samples) {
  Extractor extractor(table);
  const Sample nop("nop", {0x90});
  for (const Sample& sample : samples) {
    // LLVM cannot decode the reserved nop.
    FormCost cost = extractor.cost_of(x86::is_reserved_nop(sample.decoded.info) ? nop : sample);
    add_renaming(sample, core, cpu, cost);
    extractor.table().costs.push_back(cost);
  }
  return extractor.table();
}

}  // namespace cyclecast::tables
