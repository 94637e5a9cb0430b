// The parameters of a whole core, as opposed to those of one instruction form.
#pragma once

#include <cyclecast/types.hpp>

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace cyclecast::cost {

/// Times are in cycles. A switch is 0 or 1, and is a float like the rest so that one loop can store
/// or fit them all. tools/tables/cores has each core's values and their sources. A default is what
/// a model file that is older than the parameter gets, and so turns its mechanism off.
struct Parameters {
  float fetch_bytes = 16;     ///< Bytes fetched in a cycle, without the op cache.
  float predecode_width = 5;  ///< Instruction ends marked in a cycle.
  /// An instruction whose opcode is in one window and whose end is in the next counts in both.
  float predecodes_opcodes = 0;
  float length_prefix_stall = 3;  ///< For a prefix that changes the instruction's length.
  float decode_width = 4;
  float one_complex_decoder = 1;  ///< Only the first decoder takes several micro-ops.
  /// The last decoder leaves an instruction that could fuse with a jump to the next cycle.
  float defers_fusible = 0;
  float microcode_switch = 2;  ///< For an instruction of over four micro-ops.
  float op_cache_width = 6;
  /// A loop that the op cache cannot deliver in one cycle gets only this share of its width.
  float long_loop_share = 1;
  float op_cache_size = 1536;  ///< In micro-ops. It is 0 where there is no op cache.
  /// A loop of at most this many micro-ops is replayed from the queue after the decoders.
  float loop_buffer_size = 0;
  /// Whether straight code comes from the op cache, as it does when it runs again and again.
  float unrolled_from_op_cache = 0;
  /// Where in a fetch window straight code is taken to start, if its address is not known.
  float unrolled_offset = 0;
  float wide_constant_slots = 0;  ///< Op cache room for each 32 bits of constants beyond the first.
  /// The op cache delivers from one aligned window of this many bytes in a cycle. With 0, from any.
  float op_cache_window = 0;
  /// Skylake's JCC erratum: the op cache drops a 32-byte window whose end a jump touches or
  /// crosses.
  float jcc_erratum = 0;
  float micro_op_queue = 64;  ///< Between the front end and the renamer.
  float taken_branch = 1;     ///< Between two iterations' taken back edges.
  /// After any other taken jump, call or return. With 0, it is the same as `taken_branch`.
  float inner_taken_branch = 0;
  /// A call and its return together, if they take longer than two other taken jumps.
  float call_and_return = 0;
  float misprediction_penalty = 16;

  float fuses_compares = 1;       ///< cmp and test fuse with a conditional jump.
  float fuses_counts = 1;         ///< So do add, sub, and, inc and dec.
  float fuses_logic = 0;          ///< So do or and xor.
  float fuses_any_condition = 1;  ///< If not, only the pairs in Intel's table fuse.
  float fuses_moves = 0;  ///< A move of a register fuses with a simple operation on its copy.

  float rename_width = 4;
  float loop_rounding = 0;  ///< How much of the rename group that a loop's jump ends goes to waste.
  float indexed_store_slots = 0;  ///< These three are extra rename slots for an indexed address.
  float indexed_two_operand_slots = 0;
  float indexed_three_operand_slots = 1;
  float stack_sync_slots = 1;  ///< To bring rsp up to date after a push or pop.
  /// The renamer adds constants to a register until their sum reaches this. It is 0 if it adds
  /// none.
  float renamed_sum_limit = 0;
  float renamed_count_delay =
      0;  ///< Extra latency of shlx, shrx and sarx, if the count holds such a sum.
  float simple_adc_zero = 0;  ///< `adc` with an immediate of 0 is one micro-op of one cycle.

  /// A micro-op gets its port when it is renamed, by the number that wait for each port. Otherwise
  /// it takes whichever port is free when it is ready.
  float binds_integer_ports = 1;
  float binds_vector_ports = 1;
  float binds_memory_ports = 1;
  /// Each integer port has an equal part of the scheduler instead, and a micro-op gets the one that
  /// was given out longest ago, however many wait for it.
  float binds_in_turn = 0;
  /// One cycle renames only as many micro-ops as there are ALUs and address units to take them.
  float limits_dispatch = 0;
  /// It may be bound to a port whose queue is longer than the shortest by less than this.
  float port_imbalance = 3;
  /// A micro-op that was bound to a port in the same cycle counts as this many in its queue.
  float port_spread = 0;
  /// The index of the port that takes no vector work beside 512-bit work, or -1.
  float port_closed_by_512 = -1;
  float schedule_delay = 5;  ///< From renaming a micro-op to the first cycle in which it can start.
  float retire_delay = 2;    ///< From its result to the first cycle in which it can retire.
  float fence_delay = 12;    ///< From the last result before an lfence to the first start after it.
  /// With Intel's microcode update for Downfall, a gather starts only this long after everything
  /// before it has retired. With 0 it does not wait.
  float gather_delay = 0;

  // For each of the sizes below but the window's, 0 means that it is not a limit.
  float window = 224;        ///< The reorder buffer, in fused micro-ops.
  float retire_width = 0;    ///< Fused micro-ops in a cycle.
  float scheduler_size = 0;  ///< Micro-ops that wait for a port, and have no scheduler below.
  float vector_scheduler_size = 0;  ///< With 0, vector micro-ops use the main scheduler.
  float memory_scheduler_size = 0;  ///< The same for those of loads and stores.
  /// Vector micro-ops that wait in order for room in their scheduler, while renaming goes on.
  float vector_wait_queue = 0;
  float integer_registers = 0;  ///< Physical registers for results that have not retired.
  float vector_registers = 0;
  float load_queue = 0;
  float store_queue = 0;

  /// To save or restore the upper halves of the vector registers between AVX and legacy SSE code.
  float sse_transition = 0;
  /// Instead, while the upper halves are in use, legacy SSE waits for its destination's old value.
  float sse_merges_upper = 0;

  float shifts_read_flags = 1;
  float bypass = 0;        ///< Between the integer and the floating-point vector units.
  float adder_bypass = 0;  ///< From a fast floating-point adder to a multiplier.

  float load_latency = 5;          ///< Of a plain load from L1. Each form has its own.
  float indexed_load_latency = 0;  ///< On top of the form's.
  /// An indexed load is this much quicker if it has neither a scale nor a displacement.
  float plain_sum_saving = 0;
  /// A load is this much quicker if its base comes straight from a load, and it has no index.
  float pointer_chase_saving = 0;
  float load_chunk = 64;         ///< A load that crosses a multiple of this is done in two parts.
  float split_load_latency = 0;  ///< On top, for such a load.
  /// Between two loads from the same 4 bytes of a line, which one bank of the cache serves.
  float same_bank_load = 0;

  float store_chunk = 64;  ///< The aligned bytes within which neighbouring stores leave together.
  float same_chunk_store = 1;  ///< For a store to the chunk of the store before it.
  float other_chunk_store = 1;
  /// Between two visits to a chunk that store under four bytes: the cache must redo a check code.
  float narrow_store_interval = 0;
  float split_store = 2;  ///< On top, for a store across two chunks.
  /// Whether each unrolled copy's rip-relative address is its own. `measure` gives them all one.
  float unrolled_rip_advances = 0;

  float integer_forwarding = 4.5;  ///< From a store's data to a load's result.
  float vector_forwarding = 5.5;
  /// The same, where both move a whole register through the same address expression, which some
  /// cores rename as if memory were a register.
  float stack_forwarding = 4.5;
  float loop_forwarding = 4.5;
  float unrolled_forwarding = 4.5;
  float renames_updates = 1;   ///< Memory renaming also applies to a read-modify-write instruction.
  float renames_operands = 1;  ///< It also applies to the memory operand of a computation.
  float renames_indexed = 1;   ///< It also applies to indexed addresses.
  float renames_narrow = 0;    ///< It also applies to single bytes.
  float renamed_stores = 64;   ///< It applies only to this many of the latest stores.
  float forwarding_interval = 0;  ///< Between two forwarded loads, even if independent.
  /// With 0, a load is forwarded only from the start or the upper half of a store.
  float forwards_from_inside = 1;
  float failed_forwarding = 15;  ///< For a load that a store covers only in part.
  /// Such a load waits for the store to leave for the cache, and then takes this long.
  float failed_forwarding_interval = 13;

  // The block models assume L1, so these only price the misses of a recording. 0 is "not known".
  float l1_kilobytes = 0;
  float l2_kilobytes = 0;
  float l3_kilobytes = 0;
  float l2_latency = 0;  ///< This and the next two are those of a whole load.
  float l3_latency = 0;
  float memory_latency = 0;
  float tlb_entries = 0;  ///< For 4 KB pages of data.
  float l2_tlb_entries = 0;
  float l2_tlb_latency = 0;     ///< On top of the load's, if it misses the first level.
  float page_walk_latency = 0;  ///< The same if it misses both.
};

struct ParameterInfo {
  enum Kind { real, whole, power_of_two };
  /// Fitting to blocks may change an `estimate`. It changes a `documented` value only on a core
  /// that has no model of its own, and never one that is `unseen`.
  enum Origin { estimate, documented, unseen };

  std::string_view name;  ///< As model files have it.
  float Parameters::* member;
  float least;
  float most;
  Origin origin = estimate;
  Kind kind = real;
  int since_version = 1;  ///< Of the model file.
};

std::span<const ParameterInfo> all_parameters();

/// Where parameters come from, by their names. One that is not listed is inferred.
using ParameterLayers = std::map<std::string, Layer, std::less<>>;

}  // namespace cyclecast::cost
