// SPDX-License-Identifier: GPL-2.0-or-later
// The reference core's caches and TLBs. They say where a line was found, and know nothing of time.
#pragma once

#include "program/recording/events.h"
#include "valgrind.h"

namespace cyclecast::recorder {

constexpr int line_bits = 6;
constexpr int page_bits = 12;

/// Where a line was found. The levels past L1 are in the order of each group of events.
enum class Level : std::uint8_t { l2, l3, memory, l1 };

/// A set-associative cache that evicts the entry that was used least recently.
template <std::size_t Entries, std::size_t Ways>
class Cache {
 public:
  /// Returns whether the tag was present, as it is afterwards.
  bool touch(std::uint32_t tag, std::uint64_t index) { return promote(tag, index) < Ways; }

  /// Makes the tag its set's newest. Returns how many were newer, or Ways if it was absent.
  std::size_t promote(std::uint32_t tag, std::uint64_t index) {
    std::array<std::uint32_t, Ways>& set = sets_[index % sets_.size()];
    if (set[0] == tag) return 0;
    std::uint32_t moved = tag;
    for (std::size_t age = 0; age < Ways; ++age) {
      std::swap(set[age], moved);
      if (moved == tag) return age;
    }
    return Ways;
  }

 private:
  std::array<std::array<std::uint32_t, Ways>, Entries / Ways> sets_;
};

class Caches {
 public:
  Level read_data(Addr line) { return data_.touch(line, line) ? Level::l1 : read_outer(line); }
  Level read_code(Addr line) { return code_.touch(line, line) ? Level::l1 : read_outer(line); }

  [[gnu::noinline]] Level read_outer(Addr line) {
    // The kernel puts pages where it likes, so a stride of many pages spreads over these sets.
    constexpr int region_bits = 10;
    const Addr index = line + (scatter(line >> region_bits) >> 40 << (page_bits - line_bits));
    age_ = l2_.promote(line, index);
    if (age_ < outer_ways) return Level::l2;
    age_ = l3_.promote(line, index);
    return age_ < outer_ways ? Level::l3 : Level::memory;
  }

  /// Whether the last hit in L2 or L3 would have missed in a cache of the size over `divisor`.
  /// With fewer ways, a cache holds only the newest lines of each set.
  bool needed_more_than(std::size_t divisor) const { return age_ >= outer_ways / divisor; }

  bool is_in_first_tlb(Addr page) { return first_tlb_.touch(page, page); }
  bool is_in_second_tlb(Addr page) { return second_tlb_.touch(page, page ^ page >> 8); }

 private:
  static constexpr std::size_t outer_ways = 16;

  Cache<(32 << 10 >> line_bits), 8> data_, code_;
  Cache<(recording::reference_l2_kilobytes << 10 >> line_bits), outer_ways> l2_;
  Cache<(recording::reference_l3_kilobytes << 10 >> line_bits), outer_ways> l3_;
  std::size_t age_;
  Cache<64, 4> first_tlb_;
  Cache<2048, 8> second_tlb_;
};

inline constinit Caches caches{};

}  // namespace cyclecast::recorder
