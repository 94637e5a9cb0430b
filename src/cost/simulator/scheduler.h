// The schedulers and the execution ports.
//
// Each port starts its oldest ready micro-op, so a younger one never delays an older one. The
// ports' future can therefore be kept as a calendar that micro-ops book in program order: each
// takes the first cycle, from when it is ready, in which its port is still free. A micro-op holds
// an entry in its scheduler until that cycle has passed.
//
// Micro-ops enter the schedulers in order, and renaming stops while one has no room. On Zen the
// vector micro-ops have an entrance of their own, behind a queue. Renaming goes on while they wait
// there, so their loads are done by the time that they enter.
#pragma once

#include <bit>
#include <limits>
#include <utility>

#include "cost/simulator/operation.h"

namespace cyclecast::cost {

/// A ring buffer of the ports that are reserved in each coming cycle.
struct Calendar {
  static constexpr Cycle size = 1 << 16;

  std::array<PortSet, size> cycles;
  /// The cycles before this are all zeros between simulations. The rest have never been used.
  Cycle cleared = 0;
};

class Scheduler {
 public:
  struct Booking {
    Cycle cycle;
    PortSet port;
  };

  Scheduler(std::span<const Operation> operations, const CpuModel& cpu, const Parameters& core,
            Calendar& calendar) noexcept
      : calendar_(calendar),
        delay_(static_cast<Cycle>(core.schedule_delay)),
        group_size_(static_cast<int>(core.rename_width)),
        tolerated_imbalance_(static_cast<int>(core.port_imbalance)),
        spread_(static_cast<int>(core.port_spread)),
        wait_queue_(core.vector_wait_queue) {
    const Units units = cpu.units();
    const PortSet memory = units.load | units.store_address | (units.store_data & ~units.vector);
    const PortSet vector = units.vector;
    held_ = units.held;
    load_ports_ = units.load;
    bound_ = (core.binds_integer_ports > 0 ? ~(held_ | vector | memory) : 0) |
             (core.binds_vector_ports > 0 ? vector : 0) |
             (core.binds_memory_ports > 0 ? memory : 0);
    given_in_turn_ = core.binds_in_turn > 0 ? bound_ & units.integer : 0;
    const std::array<float, 3> sizes = {core.scheduler_size, core.vector_scheduler_size,
                                        core.memory_scheduler_size};
    for (std::size_t i = 0; i < sizes.size(); ++i)
      room_[i] = sizes[i] > 0 ? static_cast<int>(sizes[i]) : std::numeric_limits<int>::max();
    port_room_ = std::max(room_[0] / std::max(std::popcount(cpu.integer_ports()), 1), 1);
    if (core.vector_wait_queue * core.vector_scheduler_size > 0) queued_.ports = vector;
    direct_.ports = ~(held_ | queued_.ports);
    // A tiny scheduler could not keep up with the renamer if micro-ops spent the whole delay in it.
    delay_ = std::clamp<Cycle>(room_[0] / group_size_ - 2, 1, delay_);
    for (std::size_t port = 0; port < max_ports; ++port) {
      const std::size_t own = memory >> port & 1 ? 2 : vector >> port & 1 ? 1 : 0;
      scheduler_of_[port] = sizes[own] > 0 ? own : 0;
    }
    if (~bound_ & ~held_) find_demand(operations);
  }

  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  ~Scheduler() {
    for (Cycle cycle = now(); cycle <= last_booked_; ++cycle) booked(cycle) = 0;
  }

  /// The cycle in which micro-ops are entering. It is later than the renamer's if they had to wait.
  Cycle now() const noexcept { return direct_.now; }
  Cycle first_start() const noexcept { return now() + delay_; }

  void advance_to(Cycle cycle) noexcept {
    if (cycle <= now()) return;
    if (queued_.ports != 0) advance(queued_, cycle);
    advance(direct_, cycle);
  }

  /// Enters one micro-op, or takes one cycle of a held unit. A port that is given out in turn loses
  /// its place only with `takes_turn`.
  Booking book(PortSet ports, Cycle ready, bool takes_turn) noexcept {
    const bool is_held = ports & held_;
    const bool is_queued = ports & queued_.ports;
    Entrance& entrance = is_queued ? queued_ : direct_;
    if (is_queued) advance_to(wait_queue_.room_for(1));
    if (!is_held) wait_for_room(std::countr_zero(ports));
    if (is_queued) wait_queue_.take(1, entrance.now);
    if (!is_one_port(ports) && (ports & bound_)) ports = bind(ports, entrance);
    if ((ports & given_in_turn_) && takes_turn) take_turn(std::countr_zero(ports));

    const Cycle earliest = entrance.now + delay_;
    Cycle cycle = std::max(ready, earliest);
    Cycle& first_free = first_free_[std::countr_zero(ports)];
    const bool is_single = is_one_port(ports);
    const bool fills_first_gap = is_single && cycle <= std::max(first_free, earliest);
    if (is_single) cycle = std::max(cycle, first_free);
    for (;; ++cycle) {
      if (cycle >= horizon_) [[unlikely]]
        make_room_for(cycle);
      if (ports & ~booked(cycle)) break;
    }
    if (fills_first_gap) first_free = cycle + 1;

    const int port = is_single ? std::countr_zero(ports) : least_wanted(ports & ~booked(cycle));
    booked(cycle) |= PortSet{1} << port;
    last_booked_ = std::max(last_booked_, cycle);
    if (!is_held) {
      ++waiting_[port];
      --room_[scheduler_of_[port]];
      ++entrance.entered_now[port];
    }
    return {cycle, PortSet{1} << port};
  }

  /// The next micro-ops come from this slot of the renamer, which starts a group only once the main
  /// scheduler has room for a whole one.
  void enter_slot(Ticks slot) noexcept {
    is_odd_slot_ = slot / one % 2 != 0;
    while (slot == 0 && room_[0] < group_size_ && now() <= last_booked_) advance_to(now() + 1);
  }

 private:
  struct Entrance {
    PortSet ports = 0;
    Cycle now = 0;
    std::array<std::uint8_t, max_ports> entered_now{};
  };

  /// std::has_single_bit is a library call on a CPU that may lack popcnt.
  static bool is_one_port(PortSet ports) noexcept { return (ports & (ports - 1)) == 0; }

  PortSet& booked(Cycle cycle) noexcept { return calendar_.cycles[cycle & (Calendar::size - 1)]; }

  /// Frees the entries of the entrance's micro-ops that start before this cycle. The direct one is
  /// never ahead of the other, so it also clears the calendar.
  void advance(Entrance& entrance, Cycle cycle) noexcept {
    if (cycle <= entrance.now) return;
    const PortSet kept = &entrance == &direct_ ? 0 : ~PortSet{0};
    for (Cycle past = entrance.now, end = std::min(cycle, last_booked_ + 1); past < end; ++past) {
      for (PortSet ports = booked(past) & entrance.ports; ports != 0; ports &= ports - 1) {
        const int port = std::countr_zero(ports);
        --waiting_[port];
        ++room_[scheduler_of_[port]];
      }
      booked(past) &= kept;
    }
    entrance.now = cycle;
    entrance.entered_now = {};
  }

  void wait_for_room(int port) noexcept {
    while (room_[scheduler_of_[port]] <= 0) {
      if (queued_.ports >> port & 1)
        advance(queued_, queued_.now + 1);
      else
        advance_to(now() + 1);
    }
  }

  void take_turn(int port) noexcept {
    last_turns_[port] = ++turns_;
    while (waiting_[port] >= port_room_) advance_to(now() + 1);
  }

  /// If the ring is too short, no more micro-ops enter until enough time has passed.
  void make_room_for(Cycle cycle) noexcept {
    constexpr Cycle page = 1024;
    const Cycle end = std::min((cycle / page + 1) * page, Calendar::size);
    for (Cycle& cleared = calendar_.cleared; cleared < end; ++cleared) booked(cleared) = 0;
    advance_to(cycle - Calendar::size + 1);
    horizon_ = calendar_.cleared < Calendar::size ? calendar_.cleared : now() + Calendar::size;
  }

  static PortSet next_in_turn(PortSet ports, PortSet& last) noexcept {
    const PortSet later = ports & -(last << 1);
    const PortSet next = later != 0 ? later : ports;
    return last = next & -next;
  }

  /// On a Zen 3 this matches timings of random mixes of multiplies, shifts and additions: work that
  /// has only one port keeps other work away from it, unless there is much more of the other.
  PortSet least_recently_given(PortSet ports) const noexcept {
    int best = std::countr_zero(ports);
    for (ports &= ports - 1; ports != 0; ports &= ports - 1)
      if (last_turns_[std::countr_zero(ports)] < last_turns_[best]) best = std::countr_zero(ports);
    return PortSet{1} << best;
  }

  /// This is how Abel and Reineke found Intel's cores to choose (uiCA, ICS 2022). Loads take their
  /// ports in turn. Other micro-ops go by how many waited for each port when the cycle began: to
  /// the shortest queue from an even rename slot, and from an odd one to the second shortest,
  /// unless that is much longer. The higher port wins a tie.
  PortSet bind(PortSet ports, const Entrance& entrance) noexcept {
    if (ports == load_ports_) return next_in_turn(ports, last_load_port_);
    if (ports & given_in_turn_) return least_recently_given(ports);
    constexpr int scale = max_ports;
    int first = std::numeric_limits<int>::max(), second = first;
    for (; ports != 0; ports &= ports - 1) {
      const int port = std::countr_zero(ports);
      const int rank = (waiting_[port] + (spread_ - 1) * entrance.entered_now[port]) * scale +
                       (scale - 1 - port);
      second = std::min(second, std::max(first, rank));
      first = std::min(first, rank);
    }
    const bool takes_second = is_odd_slot_ && second / scale - first / scale < tolerated_imbalance_;
    return PortSet{1} << (scale - 1 - static_cast<unsigned>(takes_second ? second : first) % scale);
  }

  /// A scheduler that chooses late keeps the ports that other micro-ops need most free for them.
  void find_demand(std::span<const Operation> operations) noexcept {
    for (const Operation& operation : operations)
      for (const Work& work : std::span(operation.work).first(operation.work_count))
        for (PortSet ports = work.ports; ports != 0; ports &= ports - 1)
          demand_[std::countr_zero(ports)] += work.amount / std::popcount(work.ports);
  }

  int least_wanted(PortSet ports) const noexcept {
    int best = std::countr_zero(ports);
    for (ports &= ports - 1; ports != 0; ports &= ports - 1)
      if (demand_[std::countr_zero(ports)] <= demand_[best]) best = std::countr_zero(ports);
    return best;
  }

  Calendar& calendar_;
  Cycle delay_;
  PortSet held_;
  PortSet bound_;  ///< The ports that are chosen when a micro-op enters.
  Entrance direct_;
  Entrance queued_;
  Cycle horizon_ = 0;  ///< Only cycles before this can be reserved.
  Cycle last_booked_ = -1;
  int group_size_;
  int tolerated_imbalance_;
  int spread_;
  Queue wait_queue_;
  bool is_odd_slot_ = false;
  PortSet load_ports_;
  PortSet last_load_port_ = 0;
  PortSet given_in_turn_;
  int port_room_;  ///< For each of those ports.
  std::int64_t turns_ = 0;
  std::array<std::int64_t, max_ports> last_turns_{};
  std::array<int, max_ports> waiting_{};
  std::array<Cycle, max_ports> first_free_{};  ///< No earlier cycle that is still to come is free.
  std::array<Ticks, max_ports> demand_{};
  std::array<std::uint8_t, max_ports> scheduler_of_;
  std::array<int, 3> room_;  ///< In the main, the vector and the memory scheduler.
};

}  // namespace cyclecast::cost
