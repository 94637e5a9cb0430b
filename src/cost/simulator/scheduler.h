// The schedulers and the execution ports.
//
// Each port starts its oldest ready micro-op, so a younger one never delays an older one. The
// ports' future can therefore be kept as a calendar that micro-ops book in program order: each
// takes the first cycle, from when it is ready, in which its port is still free. A micro-op holds
// an entry in its scheduler until that cycle has passed.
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
        spread_(static_cast<int>(core.port_spread)) {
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
    for (; now_ <= last_booked_; ++now_) booked(now_) = 0;
  }

  /// The cycle in which micro-ops are entering. It is later than the renamer's if they had to wait.
  Cycle now() const noexcept { return now_; }
  Cycle first_start() const noexcept { return now_ + delay_; }

  void advance_to(Cycle cycle) noexcept {
    if (cycle <= now_) return;
    entered_now_ = {};
    for (const Cycle end = std::min(cycle, last_booked_ + 1); now_ < end; ++now_) {
      for (PortSet ports = std::exchange(booked(now_), 0) & ~held_; ports != 0;
           ports &= ports - 1) {
        const int port = std::countr_zero(ports);
        --waiting_[port];
        ++room_[scheduler_of_[port]];
      }
    }
    now_ = cycle;
  }

  /// Enters one micro-op, or takes one cycle of a held unit.
  Booking book(PortSet ports, Cycle ready) noexcept {
    const bool is_held = ports & held_;
    while (!is_held && room_[scheduler_of_[std::countr_zero(ports)]] <= 0) advance_to(now_ + 1);
    if (!is_one_port(ports) && (ports & bound_)) ports = bind(ports);

    Cycle cycle = std::max(ready, first_start());
    Cycle& first_free = first_free_[std::countr_zero(ports)];
    const bool is_single = is_one_port(ports);
    const bool fills_first_gap = is_single && cycle <= std::max(first_free, first_start());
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
      ++entered_now_[port];
    }
    return {cycle, PortSet{1} << port};
  }

  /// The next micro-ops come from this slot of the renamer, which starts a group only once the main
  /// scheduler has room for a whole one.
  void enter_slot(Ticks slot) noexcept {
    is_odd_slot_ = slot / one % 2 != 0;
    while (slot == 0 && room_[0] < group_size_ && now_ <= last_booked_) advance_to(now_ + 1);
  }

 private:
  /// std::has_single_bit is a library call on a CPU that may lack popcnt.
  static bool is_one_port(PortSet ports) noexcept { return (ports & (ports - 1)) == 0; }

  PortSet& booked(Cycle cycle) noexcept { return calendar_.cycles[cycle & (Calendar::size - 1)]; }

  /// If the ring is too short, no more micro-ops enter until enough time has passed.
  void make_room_for(Cycle cycle) noexcept {
    constexpr Cycle page = 1024;
    const Cycle end = std::min((cycle / page + 1) * page, Calendar::size);
    for (Cycle& cleared = calendar_.cleared; cleared < end; ++cleared) booked(cleared) = 0;
    advance_to(cycle - Calendar::size + 1);
    horizon_ = calendar_.cleared < Calendar::size ? calendar_.cleared : now_ + Calendar::size;
  }

  static PortSet next_in_turn(PortSet ports, PortSet& last) noexcept {
    const PortSet later = ports & -(last << 1);
    const PortSet next = later != 0 ? later : ports;
    return last = next & -next;
  }

  /// This is how Abel and Reineke found Intel's cores to choose (uiCA, ICS 2022). Loads take their
  /// ports in turn. Other micro-ops go by how many waited for each port when the cycle began: to
  /// the shortest queue from an even rename slot, and from an odd one to the second shortest,
  /// unless that is much longer. The higher port wins a tie.
  PortSet bind(PortSet ports) noexcept {
    if (ports == load_ports_) return next_in_turn(ports, last_load_port_);
    if (ports & given_in_turn_) return next_in_turn(ports, last_integer_port_);
    constexpr int scale = max_ports;
    int first = std::numeric_limits<int>::max(), second = first;
    for (; ports != 0; ports &= ports - 1) {
      const int port = std::countr_zero(ports);
      const int rank =
          (waiting_[port] + (spread_ - 1) * entered_now_[port]) * scale + (scale - 1 - port);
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
  Cycle now_ = 0;
  Cycle horizon_ = 0;  ///< Only cycles before this can be reserved.
  Cycle last_booked_ = -1;
  int group_size_;
  int tolerated_imbalance_;
  int spread_;
  bool is_odd_slot_ = false;
  PortSet load_ports_;
  PortSet last_load_port_ = 0;
  PortSet given_in_turn_;
  PortSet last_integer_port_ = 0;
  std::array<std::uint8_t, max_ports> entered_now_{};
  std::array<int, max_ports> waiting_{};
  std::array<Cycle, max_ports> first_free_{};  ///< No earlier cycle that is still to come is free.
  std::array<Ticks, max_ports> demand_{};
  std::array<std::uint8_t, max_ports> scheduler_of_;
  std::array<int, 3> room_;  ///< In the main, the vector and the memory scheduler.
};

}  // namespace cyclecast::cost
