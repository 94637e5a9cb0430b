#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace cyclecast::cost {

/// Four floats in a vector register, which every 64-bit CPU has.
using Lanes = float __attribute__((vector_size(16)));
inline constexpr std::size_t lane_count = 4;

/// Twice as wide: one register with AVX2, and two without. It can be laid over any floats.
/// Clang lowers the alignment only if the attribute is on the name, and `auto` may drop it.
using WideLanes __attribute__((aligned(4), may_alias)) = float __attribute__((vector_size(32)));

/// The same in a register or an array of its own.
using EightLanes = float __attribute__((vector_size(32)));

inline Lanes load_lanes(const float* values) noexcept {
  Lanes lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

inline Lanes later(Lanes a, Lanes b) noexcept { return a > b ? a : b; }

inline EightLanes later(EightLanes a, EightLanes b) noexcept { return a > b ? a : b; }
inline float later(float a, float b) noexcept { return a > b ? a : b; }

inline float largest(Lanes lanes) noexcept {
  return std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3]));
}

}  // namespace cyclecast::cost
