// A step split into the micro-ops that the simulator follows.
#pragma once

#include "cost/bounds/steps.h"
#include "cost/simulator/clock.h"

namespace cyclecast::cost {

/// What a micro-op needs before it can start.
enum class Role : std::uint8_t {
  load,           ///< Needs the address.
  store_address,  ///< Needs the address.
  held_unit,      ///< Needs the operands. Models a busy unit, such as a divider.
  compute,        ///< Needs the operands.
  /// The second result of a wide multiply, which leaves through another port than the first.
  second_result,
  store_data,  ///< Needs the result.
};

/// Micro-ops that have the same role and the same choice of ports.
struct Work {
  PortSet ports;
  std::int32_t amount;  ///< In ticks: micro-ops, or cycles of a held unit.
  std::int16_t owed;    ///< Fractional micro-op carried over from earlier iterations.
  Role role;

  /// How many there are in this iteration.
  int take() noexcept {
    const int due = amount + owed;
    owed = static_cast<std::int16_t>(due % one);
    return due / one;
  }
};

inline constexpr std::uint8_t no_scarce_port = max_ports;

struct Operation {
  const x86::Instruction* instruction;
  const Step* step;
  const Access* access;
  /// Each of these is how long after its input the operation can start.
  std::array<Ticks, 4> source_delays;
  Ticks destination_delay;
  Ticks latency;
  Ticks second_result_latency;
  Ticks load_latency;
  Ticks forwarding_latency;
  Ticks slots;
  std::uint16_t window_entries;
  std::uint8_t integer_results;  ///< Physical registers that it takes.
  std::uint8_t vector_results;
  std::uint8_t bank;               ///< See bank_of.
  std::uint8_t integer_micro_ops;  ///< These two are for DispatchGroup.
  std::uint8_t scarce_port;        ///< The first of its integer ports, if it has at most two.
  std::uint8_t work_count;
  std::array<Work, 2 * std::tuple_size_v<PortUses>> work;  ///< Sorted by role.
};

/// One operation for each step, and in mode `call` one more for the call.
std::span<Operation> split_into_micro_ops(const Renamed& renamed, const CpuModel& cpu,
                                          std::span<Operation> storage) noexcept;

}  // namespace cyclecast::cost
