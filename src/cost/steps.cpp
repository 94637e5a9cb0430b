#include "cost/steps.h"

namespace cyclecast::cost {
namespace {

using namespace x86;
using x86::Instruction;

/// Cuts the dependence on registers. `sbb eax, eax` still waits for the carry.
void apply_idiom(Idiom idiom, Step& step, LocationSet& read) noexcept {
  if (idiom == Idiom::none) return;
  for (Location& source : step.operands.sources) {
    if (source == location::carry) continue;
    read &= ~set_of(source);
    source = location::none;
  }
  step.destination_latency = never;
  if (idiom != Idiom::zero) return;
  step.port_row = CpuModel::no_row;
  step.latency = 0;
  step.micro_ops = 1;
}

void add_flag_source(Step& step, LocationSet& read) noexcept {
  step.operands.sources.back() = location::carry;
  read |= set_of(location::carry);
}

/// Replaces st(i) by the register that holds it, and moves the top of the stack.
void resolve_x87(const Instruction& instruction, Step& step, int& pushes) noexcept {
  const auto resolve = [&](Location& where) {
    if (where >= location::first_x87) where = location::first_x87 + ((where - pushes) & 7);
  };
  std::ranges::for_each(step.operands.sources, resolve);
  resolve(step.operands.destination);
  pushes += std::max<int>(instruction.x87_pushes, 0);
  std::ranges::for_each(step.operands.results, resolve);
  pushes += std::min<int>(instruction.x87_pushes, 0);
}

bool fuses_with_jump(const Instruction& first, const Parameters& core) noexcept {
  return (first.has(compares) && core.fuses_compares > 0) ||
         (first.has(counts) && core.fuses_counts > 0);
}

/// An indexed address can undo the fusion of a load or store with its operation.
float indexed_slots(const Instruction& instruction, const FormCost& cost,
                    const Parameters& core) noexcept {
  if (instruction.has(stores)) return core.indexed_store_slots;
  if (!instruction.has(loads) || cost.latency == 0) return 0;
  return instruction.has(three_operands) ? core.indexed_three_operand_slots
                                         : core.indexed_two_operand_slots;
}

/// Pushes and pops move rsp in the front end. The next instruction to name rsp pays to catch up.
unsigned stack_syncs(Block block) noexcept {
  unsigned syncs = 0;
  bool behind = false;
  for (const bool steady : {false, true}) {
    for (const Instruction& instruction : block) {
      syncs += steady && behind && instruction.has(names_rsp);
      behind = instruction.has(pushes | pops) || (behind && !instruction.has(names_rsp));
    }
  }
  return syncs;
}

}  // namespace

std::unique_ptr<Workspace> new_workspace() { return std::make_unique_for_overwrite<Workspace>(); }

Error rename(Renamed& renamed, const CpuModel& cpu) noexcept {
  const Parameters& core = cpu.parameters;
  Renamed total = renamed;  // A copy stays in registers.
  LocationSet live_in = 0;
  LocationSet written = 0;
  for (std::size_t i = 0; i < total.block.size(); ++i) {
    const Instruction& instruction = total.block[i];
    const CpuModel::Row row = cpu.row_of(instruction.form);
    if (row == CpuModel::no_row) return {Status::missing_on_cpu, total.bytes};
    const FormCost& cost = cpu.cost(row);
    Step& step = total.steps[i];
    step = {.operands = instruction.operands,
            .forwarded_from = location::none,
            .store = location::sink,
            .domain = cost.domain,
            .port_row = row,
            .micro_ops = cost.micro_ops,
            .latency = cost.latency,
            .destination_latency = cost.destination_latency,
            .second_result_latency = cost.second_result_latency,
            .load_latency = instruction.has(loads) ? cost.load_latency : never,
            .forwarding_latency = 0};
    LocationSet read = instruction.read;
    if (instruction.has(same_sources | may_keep_flags | uses_x87 | conditional_jump)) {
      if (instruction.has(same_sources)) apply_idiom(cost.idiom, step, read);
      if (instruction.has(may_keep_flags) && core.shifts_read_flags > 0)
        add_flag_source(step, read);
      if (instruction.has(uses_x87)) resolve_x87(instruction, step, total.x87_pushes);
      if (instruction.has(conditional_jump) && i > 0 && fuses_with_jump(total.block[i - 1], core)) {
        Step& first = total.steps[i - 1];
        total.micro_ops -= std::exchange(first.micro_ops, 0);
        // The pair runs on the jump's port. With a load it keeps both, a slight overcount.
        if (!total.block[i - 1].has(loads)) first.port_row = CpuModel::no_row;
      }
    }
    if (step.operands.index != location::none) {
      step.load_latency += core.indexed_load_latency;
      total.slots += indexed_slots(instruction, cost, core);
    }
    read |= step.destination_latency >= 0 ? set_of(step.operands.destination) : 0;
    live_in |= read & ~written;
    written |= instruction.written;
    total.traits |= instruction.traits;
    total.bytes += instruction.length;
    total.micro_ops += step.micro_ops;
    total.has_placeholder |= cost.is_placeholder;
  }
  total.carried = live_in & written;
  total.slots += total.micro_ops;
  if ((total.traits & (pushes | pops)) && (total.traits & names_rsp))
    total.slots += core.stack_sync_slots * stack_syncs(total.block);
  renamed = total;
  return {};
}

}  // namespace cyclecast::cost
