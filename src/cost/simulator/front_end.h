// When does each instruction reach the renamer?
//
// Instructions come from one of three places. A short loop is replayed from the loop buffer, which
// only taken jumps slow down. Other code that has run before comes from the op cache, a row in each
// cycle. The rest is fetched in aligned windows, in which the predecoder marks where instructions
// end, and then goes through the decoders.
#pragma once

#include <bit>
#include <cmath>
#include <utility>

#include "cost/bounds/front_end.h"
#include "cost/simulator/operation.h"

namespace cyclecast::cost {

class FrontEnd {
 public:
  FrontEnd(const Renamed& renamed, const Parameters& core) noexcept
      : core_(core),
        is_buffered_(renamed.is_buffered),
        first_decoded_(renamed.block.data() + renamed.first_decoded),
        end_(renamed.block.data() + renamed.block.size()),
        has_calling_loop_(renamed.has_calling_loop),
        has_callee_returns_(renamed.callee_returns > 0),
        repeats_in_place_(renamed.mode != Mode::unrolled),
        start_(renamed.address),
        address_(renamed.mode == Mode::unrolled && !renamed.has_address
                     ? static_cast<std::uint64_t>(core.unrolled_offset)
                     : renamed.address),
        fetch_window_(static_cast<std::uint64_t>(core.fetch_bytes)),
        op_cache_window_(op_cache_window_of(renamed, core)),
        predecoder_(core.predecode_width),
        decoders_(core.decode_width),
        op_cache_(op_cache_width_of(renamed, core)),
        marked_(instruction_queue_size),
        decoded_(core.micro_op_queue) {}

  /// `is_last` is whether the operation ends an iteration.
  Cycle deliver(const Operation& operation, bool is_last) noexcept {
    const x86::Instruction& instruction = *operation.instruction;
    const bool closes_loop = is_last && repeats_in_place_;
    const bool jumps = closes_loop || instruction.has(x86::always_jumps | x86::taken);
    const float interval =
        jumps ? taken_interval(closes_loop && !instruction.has(x86::pushes), core_) : 0;
    Cycle cycle = decoded_.room_for(1);
    if (closes_loop && has_calling_loop_)
      pass_outside_jump(core_.taken_branch + call_overhead(core_));
    if (jumps) cycle = std::max(cycle, cycle_of(next_jump_));
    if (std::less_equal()(first_decoded_, &instruction) && std::less()(&instruction, end_)) {
      if (std::exchange(was_cached_, false)) predecoder_.wait_until(delivered_ + 1);
      cycle = decode(operation, predecode(instruction), cycle);
    } else if (!is_buffered_) {
      if (!std::exchange(was_cached_, true)) cycle = std::max(cycle, delivered_ + 1);
      cycle = read_op_cache(operation, cycle);
    }
    delivered_ = std::max(delivered_, cycle);

    address_ += instruction.length;
    if (!jumps) return delivered_;
    next_jump_ = std::max(next_jump_, start_of(delivered_)) + to_ticks(interval);
    if (closes_loop)
      address_ = start_;
    else if (instruction.has(x86::direct_jump))
      address_ += instruction.immediate;
    if (closes_loop || interval >= 1) op_cache_.end_group();
    predecoder_.end_group();
    decoders_.end_group();
    window_ = address_;
    // The call that enters a function has its return inside the block.
    if (has_callee_returns_ && instruction.is_call() && &instruction != &call_instruction())
      pass_outside_jump(taken_interval(false, core_) + call_overhead(core_));
    return delivered_;
  }

  /// The renamer has taken the operation that was delivered last.
  void release(const Operation& operation, Cycle renamed) noexcept {
    decoded_.take(operation.window_entries, renamed);
  }

 private:
  /// Between the predecoder and the decoders: 20 entries until Haswell, and 25 in Skylake.
  static constexpr float instruction_queue_size = 25;

  /// Spends the time of a taken jump that is outside the block, in a row of its own.
  void pass_outside_jump(float interval) noexcept {
    next_jump_ += to_ticks(interval);
    op_cache_.pass(one);
    op_cache_.end_group();
  }

  /// How many boundaries of aligned windows lie between the last instruction's end and this one's.
  Cycle windows_until(std::uint64_t last_byte, std::uint64_t window) noexcept {
    const std::uint64_t before = std::exchange(window_, last_byte);
    const int bits = std::countr_zero(window);
    return static_cast<Cycle>((last_byte >> bits) - (before >> bits));
  }

  Cycle read_op_cache(const Operation& operation, Cycle earliest) noexcept {
    const x86::Instruction& instruction = *operation.instruction;
    if (op_cache_window_ > 0 && windows_until(address_, op_cache_window_) > 0)
      op_cache_.end_group();
    op_cache_.wait_until(earliest);
    if (needs_microcode(*operation.step, core_)) {
      op_cache_.end_group();
      op_cache_.wait_until(op_cache_.next_cycle() +
                           std::lround(microcode_rows(*operation.step, core_)));
      return op_cache_.next_cycle() - 1;
    }
    return op_cache_.pass(to_ticks(op_cache_slots(instruction, *operation.step, core_)));
  }

  Cycle predecode(const x86::Instruction& instruction) noexcept {
    const std::uint64_t last_byte = address_ + instruction.length - 1;
    const std::uint64_t opcode = last_byte - instruction.bytes_after_opcode;
    const bool opcode_is_in_last_window = (opcode ^ window_) < fetch_window_;
    if (const Cycle windows = windows_until(last_byte, fetch_window_); windows > 0) {
      const bool counts_twice = core_.predecodes_opcodes > 0 && opcode_is_in_last_window;
      const Cycle last = predecoder_.pass(counts_twice ? one : 0);
      predecoder_.wait_until(last + windows);
    }
    if (instruction.has(x86::changes_length)) {
      const Ticks used = predecoder_.used();
      predecoder_.wait_until(predecoder_.next_cycle() + std::lround(core_.length_prefix_stall));
      predecoder_.pass(used);
    }
    predecoder_.wait_until(marked_.room_for(1));
    return predecoder_.pass(one);
  }

  Cycle decode(const Operation& operation, Cycle marked, Cycle earliest) noexcept {
    const Step& step = *operation.step;
    decoders_.wait_until(std::max(marked, earliest));
    const bool is_last_decoder = decoders_.has_one_left();
    if (needs_first_decoder(step, core_) ||
        (is_last_decoder && avoids_last_decoder(*operation.instruction, core_)))
      decoders_.end_group();
    Cycle cycle = decoders_.pass(step.is_fused ? 0 : one);
    if (needs_microcode(step, core_)) {
      decoders_.wait_until(cycle + std::lround(microcode_cycles(step, core_)));
      cycle = decoders_.next_cycle() - 1;
    }
    marked_.take(1, cycle);
    return cycle;
  }

  const Parameters& core_;
  bool is_buffered_;
  const x86::Instruction* first_decoded_;
  const x86::Instruction* end_;
  bool was_cached_ = false;
  bool has_calling_loop_;
  bool has_callee_returns_;
  bool repeats_in_place_;
  std::uint64_t start_;
  std::uint64_t address_;            ///< Of the next instruction.
  std::uint64_t window_ = address_;  ///< A byte in the window that is being read.
  std::uint64_t fetch_window_;
  std::uint64_t op_cache_window_;
  Stage predecoder_;
  Stage decoders_;
  Stage op_cache_;
  Queue marked_;
  Queue decoded_;
  Ticks next_jump_ = 0;
  Cycle delivered_ = 0;
};

}  // namespace cyclecast::cost
