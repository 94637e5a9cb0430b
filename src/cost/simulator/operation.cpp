#include "cost/simulator/operation.h"

#include <bit>

#include "cost/bounds/ports.h"

namespace cyclecast::cost {
namespace {

using namespace x86;
using x86::Instruction;

void add_work(Operation& operation, Role role, PortSet ports, float amount) noexcept {
  const auto ticks = static_cast<std::int32_t>(to_ticks(amount));
  if (ticks <= 0 || operation.work_count == operation.work.size()) return;
  std::size_t place = operation.work_count++;
  for (; place > 0 && operation.work[place - 1].role > role; --place)
    operation.work[place] = operation.work[place - 1];
  operation.work[place] = {ports, ticks, 0, role};
}

/// The tables give only ports, so a micro-op's role is deduced from the ports that it uses.
void add_by_role(Operation& operation, PortSet ports, float amount, const Units& units) noexcept {
  const Instruction& instruction = *operation.instruction;
  const auto is_within = [&](PortSet others) { return (ports & ~others) == 0; };
  if (ports & units.held) return add_work(operation, Role::held_unit, ports, amount);
  if (instruction.has(loads) && is_within(units.load)) {
    // Where loads and stores share their ports, one of these is the store's address.
    const float store = instruction.has(stores) && amount >= 2 && ports == units.store_address;
    add_work(operation, Role::store_address, ports, store);
    return add_work(operation, Role::load, ports, amount - store);
  }
  const Role role = !instruction.has(stores)         ? Role::compute
                    : is_within(units.store_address) ? Role::store_address
                    : is_within(units.store_data)    ? Role::store_data
                                                     : Role::compute;
  add_work(operation, role, ports, amount);
}

/// Finds what a core with a queue for each integer port must know of the operation.
void note_integer_work(Operation& operation, const Units& units) noexcept {
  const Work* previous = nullptr;
  for (Work& work : std::span(operation.work).first(operation.work_count)) {
    if (work.role != Role::compute || (work.ports & units.integer) == 0) continue;
    operation.integer_micro_ops += work.amount / one;
    if (!previous && std::popcount(work.ports) <= 2)
      operation.scarce_port = std::countr_zero(work.ports);
    if (previous && std::popcount(previous->ports | work.ports) == 2 &&
        (previous->ports & work.ports) == 0 && &work == &operation.work[operation.work_count - 1])
      work.role = Role::second_result;
    previous = &work;
  }
}

void split(const Instruction& instruction, const Step& step, const Access& access,
           CpuModel::Row port_row, const Renamed& renamed, const CpuModel& cpu, const Units& units,
           Operation& operation) noexcept {
  operation.instruction = &instruction;
  operation.step = &step;
  operation.access = &access;
  for (std::size_t i = 0; i < step.source_delays.size(); ++i)
    operation.source_delays[i] = to_ticks(step.source_delays[i]);
  operation.destination_delay = to_ticks(step.destination_latency - step.latency);
  operation.latency = to_ticks(step.latency);
  operation.second_result_latency = to_ticks(step.second_result_latency);
  operation.load_latency = to_ticks(step.load_latency);
  operation.forwarding_latency = to_ticks(step.forwarding_latency);
  operation.slots = to_ticks(step.slots);
  operation.window_entries = std::min<Ticks>(cycle_of(operation.slots + one / 2), Queue::max_size);
  operation.bank = cpu.parameters.same_bank_load > 0 ? bank_of(instruction, renamed) : no_bank;

  operation.work_count = operation.integer_micro_ops = 0;
  operation.scarce_port = no_scarce_port;
  for_each_use(port_row, step, closed_port(instruction, renamed, cpu.parameters), cpu,
               [&](PortSet ports, float amount) { add_by_role(operation, ports, amount, units); });

  // What needs no port shares a register, or has none. Flags are kept beside an integer result.
  const bool executes = operation.work_count > 0 && step.slots > 0;
  const Location result = step.operands.results[0];
  const bool is_vector = result >= location::first_mask && result != location::sink;
  operation.vector_results = executes && is_vector;
  operation.integer_results =
      executes && !is_vector
          ? (result != location::sink) + (step.operands.results[1] < location::none)
          : 0;
}

}  // namespace

std::span<Operation> split_into_micro_ops(const Renamed& renamed, const CpuModel& cpu,
                                          std::span<Operation> storage) noexcept {
  const Units units = cpu.units();
  const std::size_t count = renamed.steps.size();
  for (std::size_t i = 0; i < count; ++i) {
    // The bounds count a fused pair at its jump. Here it is the first of the two that executes.
    const auto starts_pair = [&](std::size_t first) {
      return first + 1 < count && renamed.steps[first].is_fused &&
             renamed.block[first + 1].has(conditional_jump);
    };
    const bool ends_pair = i > 0 && starts_pair(i - 1);
    split(renamed.block[i], renamed.steps[i], renamed.accesses[i],
          ends_pair ? CpuModel::no_row : renamed.steps[i].port_row, renamed, cpu, units,
          storage[i]);
    if (!starts_pair(i)) continue;
    for (const auto& [group, amount] : cpu.cost(renamed.steps[i + 1].port_row).uses)
      add_by_role(storage[i], cpu.port_sets()[group], amount, units);
  }
  static constexpr Access return_address = {};
  if (renamed.is_called)
    split(call_instruction(), renamed.call, return_address, renamed.call.port_row, renamed, cpu,
          units, storage[count]);
  const std::span<Operation> operations = storage.first(count + renamed.is_called);
  if (cpu.parameters.binds_in_turn * cpu.parameters.binds_integer_ports > 0 ||
      cpu.parameters.limits_dispatch > 0)
    for (Operation& operation : operations) note_integer_work(operation, units);
  return operations;
}

}  // namespace cyclecast::cost
