// A block as the renamer leaves it: each instruction with its cost on one CPU, its idioms and
// fusions resolved, and the places that it really waits for. Both the bounds and the simulator read
// this.
#pragma once

#include <array>
#include <span>

#include "cost/model/cpu_model.h"

namespace cyclecast::cost {

/// How many stores back a load looks for its data: about a store buffer's worth.
inline constexpr std::size_t store_slots = 64;

/// Beyond the registers and flags, a dependence can run through a store of this iteration or of an
/// earlier one.
inline constexpr x86::Location first_store = x86::location::count;
inline constexpr x86::Location first_earlier_store = first_store + store_slots;
inline constexpr std::size_t location_count = first_earlier_store + store_slots;

/// The registers and flags that the step waits for, apart from its destination.
inline x86::LocationSet sources_of(const Step& step) noexcept {
  x86::LocationSet read = x86::set_of(step.operands.base) | x86::set_of(step.operands.index);
  for (const x86::Location source : step.operands.sources) read |= x86::set_of(source);
  return read & ~x86::set_of(x86::location::none);
}

inline x86::LocationSet awaited_destination(const x86::Instruction& instruction,
                                            const Step& step) noexcept {
  return x86::LocationSet{step.destination_latency >= 0} << (instruction.operands.destination % 64);
}

/// An address or an integer that is made up to tell which accesses meet. See addresses.h.
using Value = std::uint64_t;

/// Where an instruction loads or stores. Only find_addresses fills it in, and only if it must.
struct Access {
  Value address;
  Value stride;                ///< From one iteration to the next.
  std::uint32_t end;           ///< The offset at which the instruction ends.
  std::uint16_t needed_after;  ///< The general registers whose values go on to make addresses.
  bool passes_address;         ///< So does what it loads or stores. Only the editor finds this out.
};

/// Uninitialised, so that only the pages that a block needs are ever touched.
struct StepStorage {
  std::array<Step, max_block_instructions> steps;
  std::array<Access, max_block_instructions> accesses;
};

struct Renamed {
  x86::Block block;
  std::span<Step> steps;
  std::span<Access> accesses;
  Mode mode;
  bool has_address;
  std::uint64_t address;
  bool is_called;         ///< It is a function, so each iteration also has `call`.
  bool has_calling_loop;  ///< See Query. Its slots are among those of `call`.
  Step call;
  unsigned callee_returns;  ///< One for each call in the block, or none. See Query.

  // These describe the instructions.
  std::uint32_t traits;  ///< Those of any of them.
  unsigned vector_uses;  ///< The same for x86::VectorUse.
  unsigned bytes;
  unsigned wide_constants;
  unsigned taken_jumps;  ///< A loop's conditional jump counts only if it has the trait `taken`.
  unsigned loads;
  unsigned vector_instructions;
  bool has_placeholder;
  bool has_microcode;
  unsigned vector_transitions;
  int x87_pushes;
  x86::LocationSet written;   ///< In mode `call`, the caller may have written any.
  x86::LocationSet carried;   ///< Read before they are written, and written later.
  bool computes_addresses;    ///< It writes a register that one of its addresses uses.
  bool follows_pointers;      ///< It loads such a register.
  bool has_wide_or_odd_load;  ///< Only such a load crosses a line often enough to matter.

  // `add_up` finds these.
  float micro_ops;
  float slots;
  CpuModel::WorkBlock work;

  // `choose_supply` finds these.
  bool is_buffered;  ///< It runs from the loop buffer.
  bool has_jcc_erratum;
  std::size_t first_decoded;  ///< The instructions from this one on come from the decoders.
};

/// For a load's x86::Instruction::alignment_mask, and the bits of its displacement under that.
constexpr bool is_wide_or_odd(unsigned mask, unsigned misalignment) noexcept {
  constexpr unsigned narrowest_vector = 16;
  return mask >= narrowest_vector - 1 || misalignment != 0;
}

inline bool is_gather(const x86::Instruction& instruction) noexcept {
  return instruction.has(x86::loads) && x86::is_vector_register(instruction.operands.index);
}

/// A direct call.
const x86::Instruction& call_instruction() noexcept;

/// Makes steps as far as an instruction and its neighbour decide them.
class Resolver {
 public:
  explicit Resolver(const CpuModel& cpu) noexcept;

  const PackedRow& row_of(const x86::Instruction& instruction) const noexcept {
    return packed_rows_[rows_of_forms_[instruction.form]];
  }
  /// Returns the registers and flags that the instruction waits for.
  x86::LocationSet resolve(const x86::Instruction& instruction, const PackedRow& row,
                           Step& step) const noexcept;
  bool may_fuse(const x86::Instruction& second) const noexcept {
    return second.has(fusing_traits_);
  }
  /// `step` is that of `first`.
  void fuse(const x86::Instruction& first, const x86::Instruction& second,
            Step& step) const noexcept;

 private:
  const CpuModel& cpu_;
  const CpuModel::Row* rows_of_forms_;
  const PackedRow* packed_rows_;
  std::uint32_t special_traits_;
  std::uint32_t fusing_traits_;
};

/// Makes the steps, and describes the instructions. Fails at the first that the CPU lacks.
Error rename(const Query& query, const CpuModel& cpu, StepStorage& storage,
             Renamed& renamed) noexcept;

}  // namespace cyclecast::cost
