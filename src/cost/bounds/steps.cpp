#include "cost/bounds/steps.h"

#include <cmath>

#include "cost/bounds/history.h"
#include "x86/decoder.h"
#include "x86/forms.h"

namespace cyclecast::cost {
namespace {

using namespace x86;
using x86::Instruction;

/// Three arguments, and a counted jump.
constexpr float calling_loop_slots = 4;

/// Cuts the dependence on registers. `sbb eax, eax` still waits for the carry.
void apply_same_sources(Idiom idiom, Step& step) noexcept {
  if (idiom != Idiom::independent && idiom != Idiom::zero) return;
  for (Location& source : step.operands.sources)
    if (source != location::carry) source = location::none;
  step.destination_latency = never;
  if (idiom != Idiom::zero) return;
  step.port_row = CpuModel::no_row;
  step.latency = 0;
  step.slots = step.micro_ops = 1;
}

/// The renamer keeps a small sum beside each register. Only when that overflows does an addition
/// take its cycle, so a chain of them is slower the larger its constants are.
void add_in_renamer(const Instruction& instruction, const Parameters& core, Step& step) noexcept {
  const float constant = instruction.immediate + instruction.displacement;
  if (constant < -core.renamed_sum_limit || constant >= core.renamed_sum_limit) return;
  step.latency = std::abs(constant) / core.renamed_sum_limit;
  step.second_result_latency = 1 - step.latency;  // The flags still come from an execution unit.
  if (step.destination_latency >= 0) step.destination_latency = step.latency;
}

bool fuses_with_jump(const Instruction& first, const Instruction& jump,
                     const Parameters& core) noexcept {
  const unsigned of_core = (core.fuses_compares > 0 ? fuses_test | fuses_cmp : 0) |
                           (core.fuses_counts > 0 ? fuses_and | fuses_add_sub | fuses_inc_dec : 0) |
                           (core.fuses_logic > 0 ? fuses_or_xor : 0);
  const bool any = core.fuses_any_condition > 0 && jump.condition_fuses_with != fuses_never;
  return first.fusion & of_core & (any ? ~0U : jump.condition_fuses_with);
}

/// The pair is one micro-op, which runs on the jump's port.
void fuse_with_jump(const Instruction& first, const FormCost& cost, const CpuModel& cpu,
                    Step& step) noexcept {
  step.is_fused = true;
  step.slots -= std::exchange(step.micro_ops, 0);
  step.port_row = first.has(loads) ? cpu.plain_load_row() : CpuModel::no_row;
  if (cost.idiom != Idiom::addition || first.has(has_assumed_latency)) return;
  step.latency = step.destination_latency = cost.latency;
  step.second_result_latency = 0;
}

/// The operation reads the move's source in place of its own destination.
void fuse_move(const Instruction& move, const Instruction& next, Step& step) noexcept {
  if (next.operands.destination != move.operands.results[0]) return;
  step.is_fused = true;
  step.slots = step.micro_ops = 0;
}

void add_only_carry(const CpuModel& cpu, Step& step) noexcept {
  static const FormId set_from_carry = *find_form("setb r8");
  step.port_row = cpu.row_of(set_from_carry);
  step.slots = step.micro_ops = step.latency = step.destination_latency = 1;
  step.source_delays = {};
  step.second_result_latency = 0;
}

/// As in llvm-mca, every result comes that long after every input, the load included.
void assume_latency(float cycles, Step& step) noexcept {
  step.latency = cycles;
  step.source_delays = {};
  step.second_result_latency = 0;
  if (step.destination_latency >= 0) step.destination_latency = cycles;
  if (step.load_latency >= 0) step.load_latency = 0;
}

/// Does what most instructions have no part in, and returns what the instruction really reads.
LocationSet resolve_special_cases(const Instruction& instruction, Idiom idiom, const CpuModel& cpu,
                                  Step& step) noexcept {
  const Parameters& core = cpu.parameters;
  if (instruction.has(same_sources)) apply_same_sources(idiom, step);
  if (idiom == Idiom::addition) add_in_renamer(instruction, core, step);
  if (idiom == Idiom::move && instruction.has(moves_to_itself)) {
    step.latency = 1;
    step.extra_row =
        cpu.row_of(instruction.has(vector) ? ExtraWork::vector_move : ExtraWork::integer_move);
  }
  if (instruction.has(may_keep_flags) && core.shifts_read_flags > 0)
    step.operands.sources.back() = location::carry;
  if (instruction.has(adds_carry) && instruction.immediate == 0 && core.simple_adc_zero > 0)
    add_only_carry(cpu, step);
  if (instruction.has(has_assumed_latency)) assume_latency(instruction.assumed_latency, step);
  return sources_of(step);
}

}  // namespace

const Instruction& call_instruction() noexcept {
  static const Instruction call = [] {
    Instruction decoded;
    static_cast<void>(decode_plainly(std::array<std::uint8_t, 5>{0xe8}, decoded));
    return decoded;
  }();
  return call;
}

Resolver::Resolver(const CpuModel& cpu) noexcept : cpu_(cpu) {
  const Parameters& core = cpu.parameters;
  const float slower = core.indexed_load_latency;
  index_latency_ = {0, slower, slower, slower, slower};
  index_saving_ = {0, std::min(core.plain_sum_saving, slower)};
  index_slots_ = {0, 0, core.indexed_store_slots, core.indexed_two_operand_slots,
                  core.indexed_three_operand_slots};
  index_work_ = {0, 0, cpu.row_of(ExtraWork::indexed_store)};
  special_traits_ = same_sources | moves_to_itself | may_keep_flags | has_assumed_latency |
                    (core.renamed_sum_limit > 0 ? adds_constant : no_trait) |
                    (core.simple_adc_zero > 0 ? adds_carry : no_trait);
  fusing_traits_ = conditional_jump | (core.fuses_moves > 0 ? fuses_with_move : no_trait);
}

// Real blocks are short and all different, so a mispredicted branch costs more than an
// instruction's whole work here. Hence the small tables in place of conditions. Structures are
// written a field at a time because copying one just built fails to forward from the stores that
// built it.
LocationSet Resolver::resolve(const Instruction& instruction, Step& step) const noexcept {
  static constexpr std::array<float, 2> unless_it_loads = {never, 0};
  const CpuModel::Row row = cpu_.row_of(instruction.form);
  const FormCost& cost = cpu_.cost(row);
  const auto indexed = static_cast<std::size_t>(instruction.indexed);
  step.operands = instruction.operands;
  step.forwarded_from = location::none;
  step.store = location::sink;
  step.domain = cost.domain;
  step.port_row = row;
  step.extra_row = index_work_[indexed];
  step.stores_back = 0;
  step.fails_to_forward = step.is_fused = step.changes_vector_state = false;
  step.extra_share = 1;
  step.forwarding_latency = 0;
  step.slots = cost.micro_ops + index_slots_[indexed];
  step.micro_ops = cost.micro_ops;
  step.latency = cost.latency;
  step.destination_latency = cost.destination_latency;
  step.second_result_latency = cost.second_result_latency;
  step.load_latency = cost.load_latency + index_latency_[indexed] -
                      index_saving_[instruction.has(loads_plain_sum)] +
                      unless_it_loads[instruction.has(loads)];
  step.source_delays = cost.source_delays;
  const LocationSet read = instruction.has(special_traits_)
                               ? resolve_special_cases(instruction, cost.idiom, cpu_, step)
                               : instruction.read;
  return read | awaited_destination(instruction, step);
}

void Resolver::fuse(const Instruction& first, const Instruction& second,
                    Step& step) const noexcept {
  if (!second.has(fusing_traits_)) return;
  const FormCost& cost = cpu_.cost(cpu_.row_of(first.form));
  if (!second.has(conditional_jump)) {
    if (first.arithmetic == Arithmetic::copy && !first.has(loads | stores | moves_to_itself) &&
        cost.latency == 0)
      fuse_move(first, second, step);
  } else if (fuses_with_jump(first, second, cpu_.parameters)) {
    fuse_with_jump(first, cost, cpu_, step);
  }
}

Error rename(const Query& query, const CpuModel& cpu, StepStorage& storage,
             Renamed& renamed) noexcept {
  const Resolver resolver(cpu);
  const Block block = query.block;
  LocationSet live_in = 0, written = 0, in_addresses = 0, pointers_loaded = 0;
  unsigned traits = 0, vector_uses = 0, bytes = 0, load_masks = 0, misaligned = 0;
  using Counts = std::int32_t __attribute__((vector_size(16)));
  constexpr Counts counted_traits = {loads, always_jumps | taken, wide_constants, vector};
  Counts counts = {};
  float most_micro_ops = 0;
  bool has_placeholder = false;

  Step* step = storage.steps.data();
  for (const Instruction& instruction : block) {
    const LocationSet read = resolver.resolve(instruction, *step);
    const CpuModel::Row row = cpu.row_of(instruction.form);
    if (row == CpuModel::no_row) return {Status::missing_on_cpu, bytes};
    if (&instruction != block.data()) resolver.fuse((&instruction)[-1], instruction, step[-1]);
    ++step;
    live_in |= read & ~written;
    written |= instruction.written;
    in_addresses |= instruction.address_registers;
    pointers_loaded |= instruction.has(loads_pointer) ? instruction.written : 0;
    load_masks |= instruction.alignment_mask;
    misaligned |= instruction.displacement & instruction.alignment_mask;
    counts -= (counted_traits & static_cast<std::int32_t>(instruction.traits)) != 0;
    traits |= instruction.traits;
    vector_uses |= instruction.vector_use;
    bytes += instruction.length;
    most_micro_ops = std::max(most_micro_ops, cpu.cost(row).micro_ops);
    has_placeholder |= cpu.cost(row).is_placeholder;
  }

  renamed.block = block;
  renamed.steps = {storage.steps.data(), block.size()};
  renamed.accesses = {storage.accesses.data(), block.size()};
  renamed.mode = query.mode;
  renamed.address = query.address.value_or(0);
  renamed.has_address = query.address.has_value();
  renamed.traits = traits;
  renamed.vector_uses = vector_uses;
  renamed.bytes = bytes;
  renamed.wide_constants = counts[2];
  renamed.taken_jumps = counts[1];
  renamed.has_microcode = most_micro_ops > most_decoded_micro_ops;
  renamed.vector_instructions = counts[3];
  renamed.loads = counts[0];
  renamed.has_placeholder = has_placeholder;
  renamed.written = query.mode == Mode::call ? location::gprs : written;
  renamed.carried = query.mode == Mode::call ? 0 : live_in & written;
  renamed.computes_addresses = (in_addresses & written) != 0;
  renamed.follows_pointers = (in_addresses & pointers_loaded) != 0;
  renamed.has_wide_or_odd_load = is_wide_or_odd(load_masks, misaligned);
  renamed.x87_pushes = 0;
  renamed.vector_transitions = 0;
  renamed.is_called = query.mode == Mode::call && block.back().has(returns);
  renamed.has_calling_loop = renamed.is_called && query.counts_calling_loop;
  if (renamed.is_called) resolver.resolve(call_instruction(), renamed.call);
  if (renamed.has_calling_loop) renamed.call.slots += calling_loop_slots;
  apply_history(renamed, cpu);
  return {};
}

}  // namespace cyclecast::cost
