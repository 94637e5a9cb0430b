// Each effect first finds what one iteration leaves to the next, so that it sees the steady state.
#include "cost/bounds/history.h"

namespace cyclecast::cost {
namespace {

using x86::Instruction;
using x86::LocationSet;

/// Calls `visit(instruction, step, marked)` for each step, where `marked` is the registers whose
/// last writer satisfied `marks`.
template <class Marks, class Visit>
void follow_writers(const Renamed& renamed, Marks marks, Visit visit) noexcept {
  LocationSet marked = 0;
  const auto advance = [&](std::size_t i) {
    const Instruction& instruction = renamed.block[i];
    marked = (marked & ~instruction.written) |
             instruction.written * marks(instruction, renamed.steps[i]);
  };
  if (renamed.mode != Mode::call)
    for (std::size_t i = 0; i < renamed.block.size(); ++i) advance(i);
  for (std::size_t i = 0; i < renamed.block.size(); advance(i++))
    visit(renamed.block[i], renamed.steps[i], marked);
}

/// Pushes and pops move rsp in the front end. The next instruction to name rsp pays to catch up.
void sync_stack(Renamed& renamed, const CpuModel& cpu) noexcept {
  constexpr std::uint32_t moves = x86::pushes | x86::pops;
  const auto matters = [](const Instruction& instruction) {
    return instruction.has(moves | x86::names_rsp);
  };
  bool behind = std::find_if(renamed.block.rbegin(), renamed.block.rend(), matters)->has(moves);
  for (std::size_t i = 0; i < renamed.block.size(); ++i) {
    const Instruction& instruction = renamed.block[i];
    const bool names_rsp = instruction.has(x86::names_rsp);
    if (behind & names_rsp) {
      Step& step = renamed.steps[i];
      step.slots += cpu.parameters.stack_sync_slots;
      step.extra_row = cpu.row_of(ExtraWork::stack_sync);
      // The addition is on the chain of one that updates rsp.
      if (step.operands.destination == x86::location::rsp && step.destination_latency >= 1 &&
          cpu.parameters.stack_sync_slots > 0)
        step.destination_latency += 1;
    }
    behind = instruction.has(moves) | (behind & !names_rsp);
  }
}

/// The core starts such a load from the base's page before it has added the displacement, which it
/// does only for a displacement that is likely to stay in that page (Intel's optimization manual).
void chase_pointers(const Renamed& renamed, float saving) noexcept {
  constexpr std::uint32_t displacement_limit = 2048;
  follow_writers(
      renamed,
      [](const Instruction& writer, const Step&) { return writer.has(x86::loads_pointer); },
      [&](const Instruction& load, Step& step, LocationSet loaded) {
        const bool is_quick = (loaded >> load.operands.base & 1) &
                              (load.operands.index == x86::location::none) &
                              (static_cast<std::uint32_t>(load.displacement) < displacement_limit) &
                              !load.has(x86::vector | x86::has_assumed_latency);
        step.load_latency -= saving * static_cast<float>(is_quick);
      });
}

/// A shifter cannot add the renamer's sum to its count, so an adder does that first.
void delay_renamed_counts(const Renamed& renamed, const Parameters& core) noexcept {
  follow_writers(
      renamed,
      [&](const Instruction& writer, const Step& step) {
        if (!writer.has(x86::adds_constant)) return false;
        return writer.arithmetic == x86::Arithmetic::constant
                   ? std::abs(writer.immediate) < core.renamed_sum_limit
                   : step.latency < 1;
      },
      [&](const Instruction& shift, Step& step, LocationSet sums) {
        const x86::Location count = count_of_shift(shift);
        if (shift.has(x86::flagless_shift) && (sums & x86::set_of(count)))
          step.latency += core.renamed_count_delay;
      });
}

/// Replaces each st(i) by the register that holds it, as the top of the stack moves.
void resolve_x87(Renamed& renamed) noexcept {
  int& pushes = renamed.x87_pushes;
  const auto resolve = [&](x86::Location& where) {
    constexpr x86::Location first = x86::location::first_x87;
    if (where >= first) where = first + ((where - pushes) & 7);
  };
  for (std::size_t i = 0; i < renamed.block.size(); ++i) {
    if (!renamed.block[i].has(x86::uses_x87)) continue;
    x86::Operands& operands = renamed.steps[i].operands;
    std::ranges::for_each(operands.sources, resolve);
    resolve(operands.destination);
    pushes += std::max<int>(renamed.block[i].x87_pushes, 0);
    std::ranges::for_each(operands.results, resolve);
    pushes += std::min<int>(renamed.block[i].x87_pushes, 0);
  }
}

/// Legacy SSE must keep the upper halves that AVX has written. Some cores put them aside, and fetch
/// them back for the next AVX instruction. Others merge them into each result (Intel's manual).
void mix_sse_with_avx(Renamed& renamed, const Parameters& core) noexcept {
  enum { clean, dirty, saved } state = clean;
  for (const bool steady : {false, true}) {
    for (std::size_t i = 0; i < renamed.block.size(); ++i) {
      const unsigned use = renamed.block[i].vector_use;
      const bool saves = state == dirty && (use & x86::legacy_sse);
      const bool restores = state == saved && (use & x86::avx);
      if (saves && core.sse_transition > 0) state = saved;
      if (restores || (use & x86::dirties_upper)) state = dirty;
      if (use & x86::clears_upper) state = clean;
      if (!steady || !(saves || restores)) continue;
      Step& step = renamed.steps[i];
      step.changes_vector_state = core.sse_transition > 0;
      renamed.vector_transitions += step.changes_vector_state;
      const x86::Location result = step.operands.destination;
      if (core.sse_merges_upper == 0 || !x86::is_vector_register(result)) continue;
      step.destination_latency = std::max(step.destination_latency, std::max(step.latency, 1.0F));
      if (renamed.mode != Mode::call) renamed.carried |= x86::set_of(result);
    }
  }
}

}  // namespace

void apply_history(Renamed& renamed, const CpuModel& cpu) noexcept {
  const Parameters& core = cpu.parameters;
  if ((renamed.traits & (x86::pushes | x86::pops)) && (renamed.traits & x86::names_rsp))
    sync_stack(renamed, cpu);
  if (renamed.follows_pointers && core.pointer_chase_saving > 0)
    chase_pointers(renamed, core.pointer_chase_saving);
  if ((renamed.traits & x86::flagless_shift) && core.renamed_count_delay > 0)
    delay_renamed_counts(renamed, core);
  if (renamed.traits & x86::uses_x87) resolve_x87(renamed);
  if (mixes_sse_with_avx(renamed.vector_uses)) mix_sse_with_avx(renamed, core);
}

}  // namespace cyclecast::cost
