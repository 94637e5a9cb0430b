// The count of calls that the plugin writes into a function, and how to tell it from a real one.
#pragma once

#include <cstdint>

namespace cyclecast {

/// The back end asks only whether a function has a count. This one is far above any real count, so
/// that it can be recognised in an object file that has no loop metadata section.
constexpr std::uint64_t nominal_calls = std::uint64_t{1} << 58;

constexpr bool is_real_count(std::uint64_t calls) {
  return calls > 0 && calls < nominal_calls >> 16;
}

}  // namespace cyclecast
