// Memory in which one version at a time is called. It shares no code with src/timing.
#pragma once

#include <cstdint>
#include <span>

#include "support/hex.h"

namespace cyclecast::bench {

/// Each call is one trip of this loop, which starts a cache line, as the function does:
///
///     again: mov edi, OUT ; mov esi, X ; mov edx, Y ; call FUNCTION ; dec rbx ; jnz again
///
/// The three arrays and the stack each have their own quarter of a page, so no load looks like an
/// earlier store by its low 12 bits. No call reads what an earlier one wrote.
class Arena {
 public:
  static constexpr std::size_t array_size = 1024;
  /// A function's RIP-relative constants start this far after its first byte.
  static constexpr std::size_t constants_offset = 0x2400;
  static constexpr std::size_t constants_size = 2 * array_size;

  /// The input arrays start out with values that are normal as floats and as doubles.
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Throws Failure if either is too long.
  void load(ByteView function, ByteView constants);
  void call(std::size_t times) const;

  std::span<std::uint8_t> output() const;
  /// Both input arrays, one after the other.
  std::span<std::uint8_t> inputs() const;

 private:
  std::uint8_t* memory_;
};

}  // namespace cyclecast::bench
