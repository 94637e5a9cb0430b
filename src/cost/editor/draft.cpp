// Most of a step depends on its instruction alone, so most edits change one step, the fusion of the
// one before, and the sums. What reaches further is each effect in bounds/history.cpp, and anything
// that changes another instruction's address. This file tells the two kinds apart. It may take a
// local edit for a wide one, which only costs time.
//
// A new load or store needs an address. In `mov rax, [rsi+8]; add rax, rbx; mov rcx, [rsi+24]`, a
// load of [rsi+16] that is put in the middle gets it from either neighbour, since nothing between
// them writes rsi.
#include "cost/editor/draft.h"

#include <ranges>

#include "cost/bounds/addresses.h"
#include "cost/bounds/history.h"

namespace cyclecast::cost {
namespace {

using namespace x86;
using x86::Instruction;

bool stores_to_global(const Instruction& instruction) noexcept {
  return instruction.has(stores) && instruction.has(rip_relative);
}

/// Whether an instruction that names rsp just before `index` would find it up to date.
bool is_stack_in_sync(Block block, std::size_t index) noexcept {
  while (index-- > 0)
    if (block[index].has(pushes | pops | names_rsp)) return !block[index].has(pushes | pops);
  return false;
}

}  // namespace

void Draft::analyse(Block block, Mode mode) noexcept {
  analysis_.memory = {};
  patched_ = Range::all();
  static_cast<void>(cost::analyse({block, mode}, cpu_, *storage_, analysis_));
  is_prepared_ = false;
}

bool Draft::prepare(Block block) noexcept {
  if (std::exchange(is_prepared_, true)) return reach_.is_patchable;
  Renamed& renamed = analysis_.renamed;
  renamed.block = block;
  if (!needs_addresses(renamed)) find_addresses(renamed, cpu_, storage_->stores, analysis_.memory);
  first_unlinked_ = all_linked;
  reach_ = {.is_patchable = !(renamed.traits & uses_x87) &&
                            !mixes_sse_with_avx(renamed.vector_uses) && !cpu_.contention};
  for (const Instruction& instruction : block) {
    reach_.stores += instruction.has(stores);
    reach_.is_patchable &= !stores_to_global(instruction);
    if (instruction.has(flagless_shift) && cpu_.parameters.renamed_count_delay > 0)
      reach_.guarded |= set_of(count_of_shift(instruction));
  }
  if (renamed.mode == Mode::call)
    trace_addresses();
  else
    guard_addresses();
  return reach_.is_patchable;
}

/// In a block that repeats, a register that makes an address anywhere may do so everywhere.
void Draft::guard_addresses() noexcept {
  const Renamed& renamed = analysis_.renamed;
  std::uint32_t needed = 0, sources = 0;
  for (std::uint32_t before = ~0U; std::exchange(before, needed) != needed;) {
    for (const Instruction& instruction : renamed.block | std::views::reverse) {
      const bool matters = instruction.written & needed;
      needed |= needed_before(instruction, 0, matters);
      sources |= matters ? instruction.traits : 0;
    }
  }
  for (Access& access : renamed.accesses) access.needed_after = 0;
  reach_.guarded |= needed;
  reach_.is_patchable &= !(sources & loads);
}

/// Walks back from each address to the registers and the stores that make it.
void Draft::trace_addresses() noexcept {
  const Renamed& renamed = analysis_.renamed;
  std::uint32_t needed = 0;
  std::uint64_t needed_stores = 0;
  for (std::size_t i = renamed.block.size(); i-- > 0;) {
    const Instruction& instruction = renamed.block[i];
    const Step& step = renamed.steps[i];
    const std::uint64_t own =
        step.store == location::sink ? 0 : std::uint64_t{1} << (step.store - first_store);
    const bool matters = (instruction.written & needed) | (needed_stores & own);
    needed_stores &= ~own;
    renamed.accesses[i].needed_after = needed;
    renamed.accesses[i].passes_address = matters && instruction.has(loads | stores);
    needed = needed_before(instruction, needed, matters);
    if (!matters || !instruction.has(loads)) continue;
    reach_.is_indirect = true;
    if (step.stores_back > 0)
      needed_stores |= std::uint64_t{1} << (step.forwarded_from - first_store);
    // A global's address moves with the lengths of the instructions before it.
    reach_.is_patchable &= !instruction.has(rip_relative | pushes);
  }
}

/// Whether the load or store at `index` could change an address that passes through memory.
bool Draft::meets_passed_address(std::size_t index) const noexcept {
  const Renamed& renamed = analysis_.renamed;
  const Instruction& instruction = renamed.block[index];
  if (!reach_.is_indirect) return false;
  if (instruction.has(loads) && cpu_.parameters.pointer_chase_saving > 0) return true;
  if (!instruction.has(stores)) return false;
  for (std::size_t i = index + 1; i < renamed.block.size(); ++i)
    if (renamed.accesses[i].passes_address &&
        overlaps(renamed.accesses[index].address, instruction.access_size,
                 renamed.accesses[i].address, renamed.block[i].access_size))
      return true;
  return has_many_stores();
}

void Draft::copy(const Draft& other, Range differing) noexcept {
  analysis_ = other.analysis_;
  Renamed& renamed = analysis_.renamed;
  const std::size_t size = renamed.steps.size(), end = std::min(differing.end, size);
  const auto take_over = [&](auto& items, auto* own) {
    if (differing.first < end)
      std::copy(items.data() + differing.first, items.data() + end, own + differing.first);
    items = {own, size};
  };
  take_over(renamed.steps, storage_->steps.data());
  take_over(renamed.accesses, storage_->accesses.data());
  is_prepared_ = true;
  reach_ = other.reach_;
  first_unlinked_ = other.first_unlinked_;
}

bool Draft::stays_local(Block block, const Splice& splice, const Instruction& instruction,
                        unsigned needed) const noexcept {
  const Renamed& renamed = analysis_.renamed;
  const Parameters& core = cpu_.parameters;
  const std::uint32_t wide_traits = pushes | pops | uses_x87 | fences | hidden_address |
                                    (core.renamed_count_delay > 0 ? flagless_shift : no_trait) |
                                    (renamed.mode == Mode::call ? no_trait : loads | stores);
  if (instruction.has(wide_traits) || stores_to_global(instruction) ||
      (instruction.written & (needed | reach_.guarded) & location::gprs) ||
      mixes_sse_with_avx(renamed.vector_uses | instruction.vector_use) ||
      ((instruction.vector_use & uses_512_bits) && core.port_closed_by_512 >= 0))
    return false;
  return !instruction.has(names_rsp) || !(renamed.traits & (pushes | pops)) ||
         is_stack_in_sync(block, splice.index);
}

bool Draft::patch(Block block, const Splice& splice) noexcept {
  Renamed& renamed = analysis_.renamed;
  const auto& [index, removed, added] = splice;
  const bool is_called = renamed.mode == Mode::call && !block.empty() && block.back().has(returns);
  if (index == 0 || is_called != renamed.is_called) return false;
  const std::uint16_t needed = renamed.accesses[removed ? index : index - 1].needed_after;
  for (const Instruction* instruction : {removed, added})
    if (instruction && !stays_local(block, splice, *instruction, needed)) return false;

  if (removed && reach_.is_indirect &&
      (renamed.accesses[index].passes_address || (removed->has(stores) && has_many_stores())))
    return false;
  patched_.add({index - 1, removed && added ? index + 1 : Range::to_the_end});
  if ((removed && removed->has(loads | stores)) || (added && added->has(loads | stores)))
    first_unlinked_ = std::min(first_unlinked_, index);
  if (removed) {
    count(*removed, -1);
    add_step(renamed.steps[index], -1, cpu_, renamed);
  }
  renamed.block = block;
  move_tail(splice);
  const Resolver resolver(cpu_);
  if (added) {
    Step& step = renamed.steps[index];
    count(*added, 1);
    resolver.resolve(*added, resolver.row_of(*added), step);
    if (index + 1 < block.size()) resolver.fuse(*added, block[index + 1], step);
    renamed.accesses[index] = {.needed_after = needed};
    if (added->has(loads | stores) && (!find_address(index) || meets_passed_address(index)))
      return false;
    if (added->has(loads)) split_load(*added, renamed.accesses[index], cpu_, step);
    add_step(step, 1, cpu_, renamed);
  }
  if (renamed.mode != Mode::call) find_carried();
  return fuse_again(index - 1, resolver);
}

/// A step may hold more than its instruction decides, so it is made again only if that is safe.
bool Draft::fuse_again(std::size_t index, const Resolver& resolver) noexcept {
  Renamed& renamed = analysis_.renamed;
  const Instruction& instruction = renamed.block[index];
  Step& step = renamed.steps[index];
  Step fresh;
  resolver.resolve(instruction, resolver.row_of(instruction), fresh);
  if (index + 1 < renamed.block.size()) resolver.fuse(instruction, renamed.block[index + 1], fresh);
  if (fresh.is_fused == step.is_fused) return true;
  if (instruction.has(loads | names_rsp | adds_constant)) return false;
  add_step(step, -1, cpu_, renamed);
  add_step(step = fresh, 1, cpu_, renamed);
  return true;
}

void Draft::move_tail(const Splice& splice) noexcept {
  Renamed& renamed = analysis_.renamed;
  const auto move = [&](auto& items) {
    auto* const place = items.data() + splice.index;
    auto* const end = items.data() + items.size();
    if (!splice.added) std::copy(place + 1, end, place);
    if (!splice.removed) std::copy_backward(place, end, end + 1);
    items = {items.data(), renamed.block.size()};
  };
  move(renamed.steps);
  move(renamed.accesses);
}

/// The sets of traits only grow. One that is too large only makes a pass run that finds nothing.
void Draft::count(const Instruction& instruction, int sign) noexcept {
  Renamed& renamed = analysis_.renamed;
  renamed.bytes += sign * instruction.length;
  renamed.vector_instructions += sign * instruction.has(vector);
  renamed.loads += sign * instruction.has(loads);
  renamed.wide_constants += sign * instruction.has(wide_constants);
  renamed.taken_jumps += sign * instruction.has(always_jumps | taken);
  renamed.has_microcode |=
      cpu_.cost(cpu_.row_of(instruction.form)).micro_ops > most_decoded_micro_ops;
  renamed.traits |= instruction.traits;
  renamed.vector_uses |= instruction.vector_use;
  reach_.stores += sign * instruction.has(stores);
}

bool Draft::find_address(std::size_t index) noexcept {
  const Renamed& renamed = analysis_.renamed;
  const Instruction& instruction = renamed.block[index];
  if (instruction.has(rip_relative)) {
    renamed.accesses[index].address = code_address;
    return true;
  }
  const unsigned registers = instruction.address_registers;
  const auto changes_them = [&](const Instruction& other) {
    return (other.written & registers) ||
           (other.has(pushes | pops) && (registers & set_of(location::rsp)));
  };
  const auto takes_from = [&](std::size_t i) {
    const Instruction& other = renamed.block[i];
    if (!other.has(loads | stores) || other.has(hidden_address | rip_relative | pushes | pops) ||
        other.operands.base != instruction.operands.base ||
        other.operands.index != instruction.operands.index || other.scale != instruction.scale)
      return false;
    renamed.accesses[index].address =
        renamed.accesses[i].address - other.displacement + instruction.displacement;
    return true;
  };
  for (std::size_t i = index; i-- > 0;) {
    if (changes_them(renamed.block[i])) break;
    if (registers & ~renamed.accesses[i].needed_after) {
      renamed.accesses[i].needed_after |= registers;
      patched_.add({i, i + 1});
    }
    if (takes_from(i)) return true;
  }
  for (std::size_t i = index + 1; i < renamed.block.size() && !changes_them(renamed.block[i - 1]);
       ++i)
    if (takes_from(i)) return true;
  return false;
}

void Draft::find_carried() noexcept {
  Renamed& renamed = analysis_.renamed;
  LocationSet live_in = 0, written = 0;
  for (std::size_t i = 0; i < renamed.block.size(); ++i) {
    const Instruction& instruction = renamed.block[i];
    const LocationSet read = instruction.has(same_sources | may_keep_flags)
                                 ? sources_of(renamed.steps[i])
                                 : instruction.read;
    live_in |= (read | awaited_destination(instruction, renamed.steps[i])) & ~written;
    written |= instruction.written;
  }
  renamed.written = written;
  renamed.carried = live_in & written;
}

void Draft::relink() noexcept {
  if (first_unlinked_ == all_linked) return;
  patched_.add({std::exchange(first_unlinked_, all_linked), Range::to_the_end});
  analysis_.memory = {};
  relink_memory(analysis_.renamed, cpu_, storage_->stores, analysis_.memory);
}

}  // namespace cyclecast::cost
