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

/// An instruction of more micro-ops than this comes from microcode.
inline constexpr float most_decoded_micro_ops = 4;

struct Step {
  x86::Operands operands;
  x86::Location forwarded_from;  ///< The store that its load reads, or `none`.
  x86::Location store;           ///< Its store, or `sink`.
  Domain domain;
  CpuModel::Row port_row;    ///< `no_row` if it needs no port.
  CpuModel::Row extra_row;   ///< That of its ExtraWork, or `no_row`.
  std::uint8_t stores_back;  ///< 1 if its load reads the latest store, and 0 if it reads none.
  bool fails_to_forward;
  bool is_fused;              ///< It is one micro-op with the instruction after it.
  bool changes_vector_state;  ///< It makes the core save or restore the upper halves.
  float extra_share;          ///< The share of the iterations in which it has its extra work.
  float forwarding_latency;
  float slots;      ///< Its micro-ops, with those that only appear at rename.
  float micro_ops;  ///< As decoded.
  float latency;
  float destination_latency;
  float second_result_latency;
  float load_latency;  ///< `never` if it has no load.
  std::array<float, 4> source_delays;
};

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

/// A direct call.
const x86::Instruction& call_instruction() noexcept;

/// Makes steps as far as an instruction and its neighbour decide them.
class Resolver {
 public:
  explicit Resolver(const CpuModel& cpu) noexcept;

  /// Returns the registers and flags that the instruction waits for.
  x86::LocationSet resolve(const x86::Instruction& instruction, Step& step) const noexcept;
  /// `step` is that of `first`.
  void fuse(const x86::Instruction& first, const x86::Instruction& second,
            Step& step) const noexcept;

 private:
  const CpuModel& cpu_;
  std::array<float, 5> index_latency_;  ///< This and the next two are by x86::Indexed.
  std::array<float, 5> index_slots_;
  std::array<CpuModel::Row, 5> index_work_;
  std::array<float, 2> index_saving_;
  std::uint32_t special_traits_;
  std::uint32_t fusing_traits_;
};

/// Makes the steps, and describes the instructions. Fails at the first that the CPU lacks.
Error rename(const Query& query, const CpuModel& cpu, StepStorage& storage,
             Renamed& renamed) noexcept;

}  // namespace cyclecast::cost
