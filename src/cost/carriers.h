#pragma once

#include <bit>

#include "cost/memory.h"

namespace cyclecast::cost {

/// A value that one iteration hands to a later one.
struct Carrier {
  x86::Location written_as;
  x86::Location read_as;
  std::uint8_t distance;  ///< In iterations.
};

inline constexpr std::size_t max_carriers = x86::location::count + store_slots;

/// Lists the block's carriers in `storage`.
inline std::span<const Carrier> find_carriers(const Renamed& renamed, const Memory& memory,
                                              std::array<Carrier, max_carriers>& storage) noexcept {
  std::size_t count = 0;
  const auto add = [&](int written_as, int read_as, std::uint8_t distance) {
    storage[count++] = {static_cast<x86::Location>(written_as), static_cast<x86::Location>(read_as),
                        distance};
  };
  for (x86::LocationSet rest = renamed.carried; rest != 0; rest &= rest - 1)
    add(std::countr_zero(rest), std::countr_zero(rest), 1);
  if (renamed.traits & x86::uses_x87)
    for (int i = 0; i < 8; ++i)
      add(x86::location::first_x87 + ((i - renamed.x87_pushes) & 7), x86::location::first_x87 + i, 1);
  for (std::uint64_t rest = memory.carried_stores; rest != 0; rest &= rest - 1) {
    const int slot = std::countr_zero(rest);
    add(first_store + slot, first_earlier_store + slot, memory.distances[slot]);
  }
  return {storage.data(), count};
}

}  // namespace cyclecast::cost
