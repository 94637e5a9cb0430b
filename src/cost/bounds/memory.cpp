// The block runs twice on made-up values (addresses.h). The first run only fills the store buffer.
// In the second, each load looks through that for the youngest store that it overlaps, and the
// change in each address since the first run is its stride. In
//
//   mov rax, [rdi]; imul rax, rax; mov [rdi+16], rax; add rdi, 8
//
// the load overlaps no store of either run. But both have a stride of 8, which shows that it reads
// the store of two iterations before. A function that is called with fresh data runs only once.
#include "cost/bounds/memory.h"

#include <bit>
#include <numeric>

#include "cost/bounds/addresses.h"

namespace cyclecast::cost {
namespace {

using namespace x86;
using x86::Instruction;
using Store = RecentStores::Store;

bool covers(Value store, unsigned store_size, Value load, unsigned load_size) noexcept {
  return load_size <= store_size && load - store <= store_size - load_size;
}

/// In what share of the iterations do these bytes lie in two chunks? `size` is at most a chunk.
float share_that_crosses(Value address, Value stride, unsigned size, unsigned chunk) noexcept {
  const int spacing_bits = std::countr_zero(stride | chunk);
  const unsigned crossings = ((address & ((1U << spacing_bits) - 1)) + size - 1) >> spacing_bits;
  return static_cast<float>(crossings << spacing_bits) / static_cast<float>(chunk);
}

/// Lists the instructions that access memory, or whose results go on to make an address, by a walk
/// from the end. If such a result comes from memory, whatever is stored may make an address too.
template <bool ThroughMemory>
std::span<const std::uint32_t> slice_for_addresses(const Renamed& renamed,
                                                   std::span<std::uint32_t> storage,
                                                   Memory& memory) noexcept {
  std::uint32_t* const end = storage.data() + renamed.block.size() + 1;
  std::uint32_t* first = end;
  std::uint32_t needed = renamed.carried & location::gprs, sources = 0, offset = renamed.bytes;
  for (std::size_t i = renamed.block.size(); i-- > 0;) {
    const Instruction& instruction = renamed.block[i];
    renamed.accesses[i].needed_after = needed;
    renamed.accesses[i].end = std::exchange(offset, offset - instruction.length);
    const bool matters =
        ((instruction.written & needed) | (ThroughMemory ? instruction.traits & stores : 0)) != 0;
    needed = needed_before(instruction, needed, matters);
    sources |= instruction.traits & -std::uint32_t{matters};
    first[-1] = i;
    first -= matters | instruction.has(loads | stores);
  }
  memory.has_indirect_address = sources & loads;
  if (!ThroughMemory && (sources & loads) && (renamed.traits & stores))
    return slice_for_addresses<true>(renamed, storage, memory);
  return {first, end};
}

/// Lists the instructions that access memory.
std::span<const std::uint32_t> list_accesses(const Renamed& renamed,
                                             std::span<std::uint32_t> storage) noexcept {
  std::uint32_t* end = storage.data();
  std::uint32_t i = 0, offset = 0;
  for (const Instruction& instruction : renamed.block) {
    renamed.accesses[i].end = offset += instruction.length;
    *end = i++;
    end += instruction.has(loads | stores);
  }
  return {storage.data(), end};
}

/// Where the addresses come from.
enum class Source {
  fixed,     ///< The block does not change its address registers, so values do not matter.
  computed,  ///< It does.
  known,     ///< They are in the accesses already.
};

template <Source From>
class Linker {
 public:
  Linker(const Renamed& renamed, const CpuModel& cpu, RecentStores& stores, Memory& memory) noexcept
      : renamed_(renamed), cpu_(cpu), core_(cpu.parameters), stores_(stores), memory_(memory) {}

  void link(std::span<const std::uint32_t> slice) noexcept {
    slice_ = slice;
    if (renamed_.mode != Mode::call) run<false>();
    stores_per_run_ = count_ - first_;
    run<true>();
    memory_.other_chunk_stores =
        static_cast<float>(count_ - run_start_) - memory_.same_chunk_stores;
    if (From == Source::computed && strided_load_areas_ & strided_store_areas_)
      link_across_iterations();
    stores_.count = count_;
  }

 private:
  template <bool Last>
  void run() noexcept {
    run_start_ = count_;
    const bool has_moved =
        Last && renamed_.mode == Mode::unrolled && core_.unrolled_rip_advances != 0;
    const Value start = code_address + (has_moved ? renamed_.bytes : 0);
    for (const std::uint32_t i : slice_) {
      const Instruction& instruction = renamed_.block[i];
      rip_ = start + renamed_.accesses[i].end;
      if (instruction.has(loads | stores) && !instruction.has(hidden_address)) {
        visit_access<Last>(instruction, renamed_.steps[i], renamed_.accesses[i]);
        continue;
      }
      if (Last && instruction.has(stores))
        renamed_.accesses[i].address = renamed_.accesses[i].stride = 0;
      if (From != Source::computed) continue;
      // A table's distance from the code says nothing of its alignment.
      const Value address = instruction.has(rip_relative)
                                ? made_up_pointer(code_address + instruction.displacement)
                                : registers_.address(instruction, rip_);
      registers_.run(instruction, address, made_up_pointer(address));
    }
  }

  template <bool Last>
  void visit_access(const Instruction& instruction, Step& step, Access& access) noexcept {
    const int size = instruction.access_size;
    const Value named =
        From == Source::known ? access.address : registers_.address(instruction, rip_);
    Value from = named, to = named;
    if (From != Source::known && instruction.has(pushes | pops)) {
      // A call's own return, and a return's own call, are outside the block and put rsp back.
      const auto move_stack = [&](int bytes) {
        return instruction.has(always_jumps) ? registers_[location::rsp] + bytes
                                             : registers_.move_stack(bytes);
      };
      if (instruction.has(pops)) from = move_stack(size) - size;
      if (instruction.has(pushes)) to = move_stack(-size);
    }
    const Value address = instruction.has(stores) ? to : from;
    if (Last) access.stride = renamed_.mode == Mode::call ? 0 : address - access.address;
    access.address = address;

    Value loaded = 0;
    if (instruction.has(loads) &&
        (Last || (From == Source::computed && memory_.has_indirect_address)))
      loaded = load<Last>(instruction, step, {from, Last ? access.stride : 0});
    const bool matters = From == Source::computed && (memory_.has_indirect_address ||
                                                      (instruction.written & access.needed_after));
    const Value result = matters ? registers_.run(instruction, named, loaded) : 0;
    if (!instruction.has(stores)) return;
    if (Last) count_store(instruction, step, access);
    const std::uint64_t number = count_++;
    last_in_word(to / 8) = number;
    for (Value word = to / 8 + 1; word <= (to + size - 1) / 8; ++word) last_in_word(word) = number;
    stores_.ring[number % store_slots] = {to, result, &instruction, instruction.access_size};
  }

  std::uint64_t& last_in_word(Value word) const noexcept {
    return stores_.last_in_word[word % stores_.last_in_word.size()];
  }

  /// Returns the value that is loaded.
  template <bool Last>
  Value load(const Instruction& instruction, Step& step, Access access) noexcept {
    const Value address = access.address, stride = access.stride;
    const unsigned size = instruction.access_size;
    if (Last && From != Source::known && renamed_.has_wide_or_odd_load)
      split_load(instruction, access, cpu_, step);
    if (From == Source::known) {
      step.forwarded_from = location::none;
      step.forwarding_latency = 0;
      step.stores_back = 0;
    }
    std::uint64_t number = last_in_word(address / 8);
    for (Value word = address / 8 + 1; word <= (address + size - 1) / 8; ++word)
      number = std::max(number, last_in_word(word));
    for (; number >= first_ && count_ - number <= store_slots; --number) {
      const Store& store = stores_.ring[number % store_slots];
      if (!overlaps(store.address, store.size, address, size)) continue;
      if (Last) {
        const bool is_earlier = number < run_start_;
        forward(*store.instruction, store.address, number - (is_earlier ? first_ : run_start_),
                is_earlier, instruction, step, address, count_ - run_start_);
      }
      return store.address == address ? store.value : made_up_pointer(address + store.value);
    }
    if (Last && stride != 0) strided_load_areas_ |= area_of(address);
    return made_up_pointer(address);
  }

  /// Which of 64 classes of large areas the address is in: a quick test for a common base.
  static std::uint64_t area_of(Value address) noexcept {
    return std::uint64_t{1} << (address >> 40) % 64;
  }

  void count_store(const Instruction& instruction, Step& step, Access access) noexcept {
    const Value address = access.address, stride = access.stride;
    const unsigned size = instruction.access_size;
    step.store = first_store + (count_ - run_start_) % store_slots;
    const auto chunk = static_cast<unsigned>(core_.store_chunk);
    if (count_ > first_) {
      const Value previous = stores_.ring[(count_ - 1) % store_slots].address;
      const Value apart = std::min(address - previous, previous - address);
      if (apart < chunk)
        memory_.same_chunk_stores +=
            1 - share_that_crosses(std::min(address, previous), stride, apart + 1, chunk);
    }
    if (has_known_alignment(instruction, stride))
      memory_.split_stores += size > chunk ? 1 : share_that_crosses(address, stride, size, chunk);
    memory_.repeats_narrow_store |= (size < 4) & (stride + 3 < 7) & (renamed_.mode != Mode::call);
    if (stride != 0) strided_store_areas_ |= area_of(address);
  }

  /// `place` counts the stores before the writer in the block, and `stores_before` those before the
  /// load. `distance` is in iterations.
  void forward(const Instruction& writer, Value written_at, unsigned place, unsigned distance,
               const Instruction& load, Step& step, Value address,
               unsigned stores_before) noexcept {
    const unsigned slot = place % store_slots;
    step.forwarded_from = (distance == 0 ? first_store : first_earlier_store) + slot;
    step.stores_back = distance * stores_per_run_ + stores_before - place;
    if (distance > 0) {
      memory_.carried_stores |= std::uint64_t{1} << slot;
      memory_.distances[slot] = distance;
    }
    const Value offset = address - written_at;
    const bool is_upper_half = writer.access_size >= 8 && 2 * offset == writer.access_size;
    step.fails_to_forward = !covers(written_at, writer.access_size, address, load.access_size) ||
                            (offset != 0 && !is_upper_half && core_.forwards_from_inside == 0);
    if (!step.fails_to_forward) {
      ++memory_.forwardings;
      step.forwarding_latency = forwarding_latency(writer, written_at == address, load, step);
      return;
    }
    step.forwarding_latency = core_.failed_forwarding;
    // The wait overlaps with that of an earlier load unless the store came between the two.
    if (has_failed_ && step.stores_back > stores_before - stores_before_failure_) return;
    memory_.failed_forwardings += 1.0F / static_cast<float>(std::max(distance, 1U));
    has_failed_ = true;
    stores_before_failure_ = stores_before;
  }

  float forwarding_latency(const Instruction& writer, bool is_same_address, const Instruction& load,
                           const Step& step) const noexcept {
    // Each side adds its own part of the way.
    if (const int sides = load.has(vector) + writer.has(vector); sides > 0)
      return std::midpoint(core_.vector_forwarding,
                           sides == 2 ? core_.vector_forwarding : core_.integer_forwarding);
    const bool is_update = load.has(stores) && load.operands.sources[0] != location::none;
    const bool is_operand = !load.has(stores) && step.latency > 0;
    const bool renamable =
        is_same_address && step.stores_back <= core_.renamed_stores &&
        (!is_operand || core_.renames_operands > 0) && !load.has(rip_relative) &&
        load.operands.base == writer.operands.base &&
        load.operands.index == writer.operands.index &&
        (load.access_size >= 4 || (load.access_size == 1 && core_.renames_narrow > 0)) &&
        (load.operands.index == location::none || core_.renames_indexed > 0) &&
        (!is_update || core_.renames_updates > 0);
    if (!renamable) return core_.integer_forwarding;
    if (load.operands.base == location::rsp) return core_.stack_forwarding;
    return renamed_.mode == Mode::unrolled ? core_.unrolled_forwarding : core_.loop_forwarding;
  }

  void link_across_iterations() noexcept {
    unsigned stores_before = 0;
    for (std::size_t i = 0; i < renamed_.block.size(); ++i) {
      const Instruction& instruction = renamed_.block[i];
      Step& step = renamed_.steps[i];
      if (instruction.has(loads) && !instruction.has(hidden_address | pushes) &&
          step.stores_back == 0)
        link_to_far_store(instruction, step, renamed_.accesses[i], stores_before);
      stores_before += step.store != location::sink;
    }
  }

  void link_to_far_store(const Instruction& load, Step& step, Access access,
                         unsigned stores_before) noexcept {
    const Value address = access.address, stride = access.stride;
    if (stride == 0 || !(strided_store_areas_ & area_of(address))) return;
    for (unsigned distance = 2; distance <= max_distance; ++distance) {
      for (unsigned place = stores_per_run_; place-- > 0;) {
        if (distance * stores_per_run_ + stores_before - place > store_slots) return;
        const Store& store = stores_.ring[(run_start_ + place) % store_slots];
        const Value then =
            store.address -
            distance * renamed_.accesses[store.instruction - renamed_.block.data()].stride;
        if (overlaps(then, store.size, address, load.access_size))
          return forward(*store.instruction, then, place, distance, load, step, address,
                         stores_before);
      }
    }
  }

  const Renamed& renamed_;
  const CpuModel& cpu_;
  const Parameters& core_;
  RecentStores& stores_;
  Memory& memory_;
  std::span<const std::uint32_t> slice_;
  Registers registers_{renamed_.mode};
  Value rip_ = code_address;
  const std::uint64_t first_ = stores_.count;  ///< The number of this block's first store.
  std::uint64_t count_ = first_;
  std::uint64_t run_start_ = first_;
  unsigned stores_per_run_ = 0;
  std::uint64_t strided_load_areas_ = 0;
  std::uint64_t strided_store_areas_ = 0;
  bool has_failed_ = false;
  unsigned stores_before_failure_ = 0;
};

}  // namespace

void split_load(const Instruction& load, const Access& access, const CpuModel& cpu,
                Step& step) noexcept {
  const CpuModel::Row row = cpu.row_of(ExtraWork::split_load);
  if (!is_wide_or_odd(load.alignment_mask, load.displacement & load.alignment_mask) ||
      row == CpuModel::no_row)
    return;
  // A load that is wider than a chunk is already done in parts, which its form's cost counts.
  const auto chunk = static_cast<unsigned>(cpu.parameters.load_chunk);
  const float share = share_that_crosses(access.address, access.stride,
                                         std::min<unsigned>(load.access_size, chunk), chunk);
  if (share == 0) return;
  step.extra_row = row;
  step.extra_share = share;
  if (!load.has(has_assumed_latency))
    step.load_latency += share * cpu.parameters.split_load_latency;
}

void find_addresses(const Renamed& renamed, const CpuModel& cpu, RecentStores& stores,
                    Memory& memory) noexcept {
  if (!renamed.computes_addresses)
    return Linker<Source::fixed>(renamed, cpu, stores, memory)
        .link(list_accesses(renamed, stores.slice));
  const auto slice = slice_for_addresses<false>(renamed, stores.slice, memory);
  Linker<Source::computed>(renamed, cpu, stores, memory).link(slice);
}

void relink_memory(const Renamed& renamed, const CpuModel& cpu, RecentStores& stores,
                   Memory& memory) noexcept {
  Linker<Source::known>(renamed, cpu, stores, memory).link(list_accesses(renamed, stores.slice));
}

float narrow_store_bound(const Memory& memory, const Parameters& core) noexcept {
  return (memory.repeats_narrow_store & (memory.other_chunk_stores > 1)) *
         core.narrow_store_interval;
}

float store_bound(const Memory& memory, const Parameters& core) noexcept {
  const float in_turn = memory.same_chunk_stores * core.same_chunk_store +
                        memory.other_chunk_stores * core.other_chunk_store +
                        memory.split_stores * core.split_store;
  return std::max(in_turn, narrow_store_bound(memory, core));
}

float forwarding_bound(const Memory& memory, const Parameters& core) noexcept {
  return std::max(memory.forwardings * core.forwarding_interval,
                  memory.failed_forwardings * core.failed_forwarding_interval);
}

}  // namespace cyclecast::cost
