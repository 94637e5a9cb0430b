#pragma once

#include "cost/bounds/steps.h"

namespace cyclecast::cost {

/// What one iteration's loads and stores do to each other in steady state.
struct Memory {
  /// Means over the iterations, since a pointer that strides changes chunk only in some.
  float same_chunk_stores = 0;
  float other_chunk_stores = 0;
  float split_stores = 0;
  /// An address depends on a value that is loaded.
  bool has_indirect_address = false;
  bool repeats_narrow_store = false;
  unsigned forwardings = 0;
  /// Those that cannot overlap. One whose store is n iterations back counts as 1/n.
  float failed_forwardings = 0;
  /// One bit for each store slot that a later iteration loads from.
  std::uint64_t carried_stores = 0;
  /// For those, how many iterations later.
  std::array<std::uint8_t, store_slots> distances;
};

/// The most iterations that a dependence through memory is followed across.
inline constexpr unsigned max_distance = 8;

/// The stores that loads can still see. It is kept between blocks so that it never needs clearing:
/// stores are numbered over all of them.
struct RecentStores {
  struct Store {
    Value address;
    Value value;
    const x86::Instruction* instruction;
    unsigned size;
  };

  /// Room for the indices of the instructions that access memory or make addresses.
  std::array<std::uint32_t, max_block_instructions + 1> slice;
  std::uint64_t count = 1;
  std::array<Store, store_slots> ring;
  /// For each class of 8-byte words, the number of the last store that touched one.
  std::array<std::uint64_t, 256> last_in_word{};
};

/// Finds the accesses, links each load to the store that it reads, and marks the loads that cross a
/// cache line. The results go to the steps and to a fresh `memory`.
void find_addresses(const Renamed& renamed, const CpuModel& cpu, RecentStores& stores,
                    Memory& memory) noexcept;

inline bool needs_addresses(const Renamed& renamed) noexcept {
  return (renamed.traits & x86::stores) || renamed.has_wide_or_odd_load;
}

/// Links again, in mode `call`, when the accesses are already known.
void relink_memory(const Renamed& renamed, const CpuModel& cpu, RecentStores& stores,
                   Memory& memory) noexcept;

/// Gives a load its second access, in the share of the iterations in which it crosses a line.
void split_load(const x86::Instruction& load, const Access& access, const CpuModel& cpu,
                Step& step) noexcept;

/// The general registers that go on to make addresses, from those that do after the instruction.
/// `matters` is whether its own result does.
inline std::uint32_t needed_before(const x86::Instruction& instruction, std::uint32_t needed,
                                   bool matters) noexcept {
  const x86::LocationSet destination =
      x86::LocationSet{instruction.has(x86::reads_destination | x86::merges)}
      << instruction.operands.destination % 64;
  const x86::LocationSet inputs = (instruction.read | destination) & -x86::LocationSet{matters};
  return ((needed & ~instruction.written) | inputs | instruction.address_registers) &
         x86::location::gprs;
}

/// The code's own address is made up, so it says nothing of how a global is aligned.
inline bool has_known_alignment(const x86::Instruction& store, Value stride) noexcept {
  return !store.has(x86::rip_relative) || stride != 0;
}

/// A store of under four bytes to a chunk must wait for the cache to finish with the last one.
float narrow_store_bound(const Memory& memory, const Parameters& core) noexcept;

/// Stores leave for the cache in order, and faster when neighbours share a chunk.
float store_bound(const Memory& memory, const Parameters& core) noexcept;

/// Forwarding has a rate of its own. A load that fails to forward waits for the store to leave, and
/// holds up the stores after it.
float forwarding_bound(const Memory& memory, const Parameters& core) noexcept;

}  // namespace cyclecast::cost
