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

void add_index(const Instruction& instruction, const CpuModel& cpu, Step& step) noexcept {
  const Parameters& core = cpu.parameters;
  const std::array slots = {0.0F, 0.0F, core.indexed_store_slots, core.indexed_two_operand_slots,
                            core.indexed_three_operand_slots};
  step.slots += slots[static_cast<std::size_t>(instruction.indexed)];
  step.load_latency += core.indexed_load_latency;
  if (instruction.has(loads_plain_sum))
    step.load_latency -= std::min(core.plain_sum_saving, core.indexed_load_latency);
  if (instruction.indexed == Indexed::store) step.extra_row = cpu.row_of(ExtraWork::indexed_store);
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
  return sources_of(step) | awaited_destination(instruction, step);
}

/// Whatever else a callee does, it returns. That work is added to the step of its call.
void add_callee_returns(const CpuModel& cpu, Renamed& renamed) noexcept {
  static const FormId return_form = *find_form("ret");
  const CpuModel::Row row = cpu.row_of(return_form);
  for (std::size_t i = 0; i < renamed.block.size(); ++i) {
    if (!renamed.block[i].is_call()) continue;
    renamed.steps[i].slots += cpu.cost(row).micro_ops;
    renamed.steps[i].extra_row = row;
    ++renamed.callee_returns;
  }
}

/// The bitwise or of whole instructions, which collects all their sets of bits in two operations.
class AllBits {
 public:
  void add(const Instruction& instruction) noexcept {
    const auto* const halves = reinterpret_cast<const Half*>(&instruction);
    first_ |= halves[0];
    second_ |= halves[1];
  }
  Instruction get() const noexcept {
    Instruction any;
    auto* const halves = reinterpret_cast<Half*>(&any);
    halves[0] = first_;
    halves[1] = second_;
    return any;
  }

 private:
  using Half __attribute__((aligned(8), may_alias)) =
      std::uint64_t __attribute__((vector_size(sizeof(Instruction) / 2)));
  Half first_ = {}, second_ = {};
};

}  // namespace

const Instruction& call_instruction() noexcept {
  static const Instruction call = [] {
    Instruction decoded;
    static_cast<void>(decode_plainly(std::array<std::uint8_t, 5>{0xe8}, decoded));
    return decoded;
  }();
  return call;
}

Resolver::Resolver(const CpuModel& cpu) noexcept
    : cpu_(cpu),
      rows_of_forms_(cpu.rows_of_forms().data()),
      packed_rows_(cpu.packed_rows().data()),
      special_traits_(same_sources | moves_to_itself | may_keep_flags | has_assumed_latency |
                      (cpu.parameters.renamed_sum_limit > 0 ? adds_constant : no_trait) |
                      (cpu.parameters.simple_adc_zero > 0 ? adds_carry : no_trait)),
      fusing_traits_(conditional_jump |
                     (cpu.parameters.fuses_moves > 0 ? fuses_with_move : no_trait)) {}

// Real blocks are short and all different, and a mispredicted branch costs about as much as an
// instruction's whole work here. So only what is rare is behind a branch.
LocationSet Resolver::resolve(const Instruction& instruction, const PackedRow& row,
                              Step& step) const noexcept {
  static constexpr std::array<float, 2> unless_it_loads = {never, 0};
  step = row.step;
  step.operands = instruction.operands;
  step.load_latency = row.step.load_latency + unless_it_loads[instruction.traits & loads];
  if (instruction.indexed != Indexed::no) add_index(instruction, cpu_, step);
  if (instruction.has(special_traits_)) [[unlikely]]
    return resolve_special_cases(instruction, row.idiom, cpu_, step);
  return instruction.read | LocationSet{row.awaits_destination}
                                << (instruction.operands.destination % 64);
}

void Resolver::fuse(const Instruction& first, const Instruction& second,
                    Step& step) const noexcept {
  if (!may_fuse(second)) return;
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
  LocationSet live_in = 0, written = 0, pointers_loaded = 0;
  unsigned bytes = 0, misaligned = 0, row_flags = 0;
  using Counts = std::uint32_t __attribute__((vector_size(16)));
  constexpr Counts counted_traits = {loads, always_jumps | taken, wide_constants, vector};
  Counts lacking = {};
  AllBits all_bits;

  Step* step = storage.steps.data();
  for (const Instruction& instruction : block) {
    const PackedRow& row = resolver.row_of(instruction);
    if (row.step.port_row == CpuModel::no_row) return {Status::missing_on_cpu, bytes};
    const LocationSet read = resolver.resolve(instruction, row, *step);
    if (resolver.may_fuse(instruction) && &instruction != block.data())
      resolver.fuse((&instruction)[-1], instruction, step[-1]);
    ++step;
    live_in |= read & ~written;
    written |= instruction.written;
    pointers_loaded |= instruction.written & -LocationSet{instruction.has(loads_pointer)};
    misaligned |= instruction.displacement & instruction.alignment_mask;
    lacking -= (counted_traits & instruction.traits) == 0;
    all_bits.add(instruction);
    bytes += instruction.length;
    row_flags |= row.flags;
  }
  const Counts counts = static_cast<std::uint32_t>(block.size()) - lacking;
  const Instruction any = all_bits.get();

  renamed.block = block;
  renamed.steps = {storage.steps.data(), block.size()};
  renamed.accesses = {storage.accesses.data(), block.size()};
  renamed.mode = query.mode;
  renamed.address = query.address.value_or(0);
  renamed.has_address = query.address.has_value();
  renamed.traits = any.traits;
  renamed.vector_uses = any.vector_use;
  renamed.bytes = bytes;
  renamed.wide_constants = counts[2];
  renamed.taken_jumps = counts[1];
  renamed.has_microcode = row_flags & is_microcoded;
  renamed.vector_instructions = counts[3];
  renamed.loads = counts[0];
  renamed.has_placeholder = row_flags & is_guessed;
  renamed.written = query.mode == Mode::call ? location::gprs : written;
  renamed.carried = query.mode == Mode::call ? 0 : live_in & written;
  renamed.computes_addresses = (any.address_registers & written) != 0;
  renamed.follows_pointers = (any.address_registers & pointers_loaded) != 0;
  renamed.has_wide_or_odd_load = is_wide_or_odd(any.alignment_mask, misaligned);
  renamed.x87_pushes = 0;
  renamed.vector_transitions = 0;
  renamed.is_called = query.mode == Mode::call && block.back().has(returns);
  renamed.has_calling_loop = renamed.is_called && query.stands_alone;
  if (renamed.is_called)
    resolver.resolve(call_instruction(), resolver.row_of(call_instruction()), renamed.call);
  if (renamed.has_calling_loop) renamed.call.slots += calling_loop_slots;
  renamed.callee_returns = 0;
  // A stored network was fitted without the returns.
  if (any.is_call() && query.stands_alone && !cpu.contention) [[unlikely]]
    add_callee_returns(cpu, renamed);
  apply_history(renamed, cpu);
  return {};
}

}  // namespace cyclecast::cost
