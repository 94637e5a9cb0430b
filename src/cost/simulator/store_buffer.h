// Stores wait in a queue from renaming until they leave for the cache, in order, after they retire.
// Meanwhile a load of the same bytes takes its data from the queue. If the store has only some of
// the bytes, the load must wait until the store has left. Such waits overlap unless one load is
// older than the other's store, since that store cannot retire before the load has its data.
#pragma once

#include "cost/bounds/memory.h"
#include "cost/simulator/operation.h"

namespace cyclecast::cost {

class StoreBuffer {
 public:
  StoreBuffer(const Memory& memory, const Parameters& core) noexcept
      : queue_(core.store_queue),
        chunk_(static_cast<Value>(core.store_chunk)),
        same_chunk_(to_ticks(core.same_chunk_store)),
        other_chunk_(to_ticks(core.other_chunk_store)),
        split_(to_ticks(core.split_store)),
        forwarding_interval_(to_ticks(core.forwarding_interval)),
        failure_delay_(to_ticks(core.failed_forwarding_interval - core.retire_delay)),
        iteration_interval_(to_ticks(narrow_store_bound(memory, core))) {}

  Cycle room() const noexcept { return queue_.room_for(1); }
  /// When the last store has left.
  Ticks drained() const noexcept { return left_; }

  /// When the load has its data, given when the cache would have answered.
  Ticks forward(const Operation& load, Ticks from_cache, Cycle issued) noexcept {
    const Step& step = *load.step;
    if (step.stores_back > count_) return from_cache;
    const Store& store = recent_[(count_ - step.stores_back) % recent_.size()];
    const Ticks data = std::max(from_cache, store.ready + load.forwarding_latency);
    if (step.fails_to_forward) return std::max(data, store.left + failure_delay_);
    const Ticks turn = std::max(next_forwarding_, start_of(issued));
    next_forwarding_ = turn + forwarding_interval_;
    return std::max(data, turn);
  }

  void add(const Operation& store, std::int64_t iteration, Ticks ready, Cycle retired) noexcept {
    const Access& access = *store.access;
    const Value address = access.address + iteration * access.stride;
    const bool is_split = has_known_alignment(*store.instruction, access.stride) &&
                          (address ^ (address + store.instruction->access_size - 1)) >= chunk_;
    const bool is_same_chunk = (address ^ std::exchange(last_address_, address)) < chunk_;
    left_ += (is_same_chunk ? same_chunk_ : other_chunk_) + is_split * split_;
    left_ = std::max(left_, start_of(retired));
    if (std::exchange(iteration_, iteration) != iteration)
      left_ = first_left_ = std::max(left_, first_left_ + iteration_interval_);
    queue_.take(1, cycle_of(left_) + 1);
    if (store.step->store != x86::location::sink)
      recent_[count_++ % recent_.size()] = {ready, left_};
  }

 private:
  struct Store {
    Ticks ready;
    Ticks left;
  };

  Queue queue_;
  Value chunk_;
  Ticks same_chunk_;
  Ticks other_chunk_;
  Ticks split_;
  Ticks forwarding_interval_;
  Ticks failure_delay_;
  Ticks iteration_interval_;  ///< See narrow_store_bound.
  std::array<Store, store_slots> recent_;
  std::uint64_t count_ = 0;
  Value last_address_ = 0;
  Ticks left_ = 0;
  std::int64_t iteration_ = -1;
  Ticks first_left_ = 0;  ///< When the first store of that iteration left.
  Ticks next_forwarding_ = 0;
};

}  // namespace cyclecast::cost
