#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace cyclecast::branch {

/// Takes a branch's features one by one, each a whole number from 0 to 255. Every branch must give
/// the same names in the same order, so no call to `add` may stand under a condition.
struct Row {
  std::vector<std::uint8_t> values;
  std::vector<std::string>* names = nullptr;  ///< If set, takes the names too.
  const char* prefix = "";

  template <class Number>
  void add(const char* name, Number value) {
    values.push_back(std::clamp<std::int64_t>(static_cast<std::int64_t>(value), 0, 255));
    if (names) names->push_back(std::string(prefix) + name);
  }

  /// A count on a logarithmic scale: exact up to 4, then two steps for each doubling.
  void add_count(const char* name, std::uint64_t count) {
    const int bits = std::bit_width(count);
    add(name, count < 4 ? count : 2 * bits - 2 + (count >> (bits - 2) & 1));
  }

  /// `part` of `whole` from 1 (none) to 11 (all), or 0 if there is no whole.
  void add_share(const char* name, double part, double whole) {
    add(name, whole > 0 ? 1.5 + 10 * part / whole : 0);
  }
};

}  // namespace cyclecast::branch
