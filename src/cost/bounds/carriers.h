#pragma once

#include <bit>

#include "cost/bounds/memory.h"

namespace cyclecast::cost {

/// A value that one iteration hands to a later one.
struct Carrier {
  x86::Location written_as;
  x86::Location read_as;
  std::uint8_t distance;  ///< In iterations.
};

inline constexpr std::size_t least_carriers = lane_count - 1;
inline constexpr std::size_t max_carriers = x86::location::count + store_slots;

/// Lists the block's carriers in `storage`, padded with idle ones to at least `least_carriers`: a
/// loop over those nearly always has the same length, which the CPU predicts.
inline std::span<const Carrier> find_carriers(const Renamed& renamed, const Memory& memory,
                                              std::array<Carrier, max_carriers>& storage) noexcept {
  constexpr x86::Location idle = x86::location::sink;
  std::size_t count = 0;
  const auto add = [&](int written_as, int read_as, std::uint8_t distance) {
    storage[count++] = {static_cast<x86::Location>(written_as), static_cast<x86::Location>(read_as),
                        distance};
  };
  x86::LocationSet registers = renamed.carried;
  for (std::size_t i = 0; i < least_carriers || registers != 0; ++i, registers &= registers - 1) {
    const auto where = static_cast<x86::Location>(std::countr_zero(registers | x86::set_of(idle)));
    storage[i].written_as = where == idle ? x86::location::none : where;
    storage[i].read_as = where;
    storage[i].distance = 1;
    count += registers != 0;
  }
  if ((renamed.traits & x86::uses_x87) && renamed.mode != Mode::call)
    for (int i = 0; i < 8; ++i)
      add(x86::location::first_x87 + ((i - renamed.x87_pushes) & 7), x86::location::first_x87 + i,
          1);
  for (std::uint64_t rest = memory.carried_stores; rest != 0; rest &= rest - 1) {
    const int slot = std::countr_zero(rest);
    add(first_store + slot, first_earlier_store + slot, memory.distances[slot]);
  }
  return {storage.data(), std::max(count, least_carriers)};
}

}  // namespace cyclecast::cost
