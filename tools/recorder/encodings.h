// SPDX-License-Identifier: GPL-2.0-or-later
// The few instructions that must be told by their bytes, since valgrind's IR does not show them.
#pragma once

#include <optional>
#include <span>

#include "valgrind.h"

namespace cyclecast::recorder {

using InstructionBytes = std::span<const UChar>;

/// Such as `rep movsb`.
bool is_repeated_string(InstructionBytes bytes);

enum class Marker : std::uint8_t { none, begin, end };

/// Recognizes the markers of <cyclecast/region.h>.
Marker marker_in(InstructionBytes bytes);

/// Registers have their numbers in the encoding, or -1 for none.
struct MemoryOperand {
  int base = -1;
  int index = -1;
  UChar shift = 0;
  std::int64_t displacement = 0;
};

/// Returns the address that a software prefetch names.
std::optional<MemoryOperand> prefetched_operand(InstructionBytes bytes);

}  // namespace cyclecast::recorder
