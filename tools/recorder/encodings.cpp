// SPDX-License-Identifier: GPL-2.0-or-later
#include "encodings.h"

namespace cyclecast::recorder {
namespace {

bool is_rex(UChar byte) { return byte >> 4 == 4; }

}  // namespace

bool is_repeated_string(InstructionBytes bytes) {
  bool is_repeated = false;
  for (const UChar byte : bytes) {
    if (byte == 0xf2 || byte == 0xf3)
      is_repeated = true;
    else if (byte != 0x66 && byte != 0x67 && !is_rex(byte))
      return is_repeated && byte >= 0xa4 && byte <= 0xaf && byte != 0xa8 && byte != 0xa9;
  }
  return false;
}

Marker marker_in(InstructionBytes bytes) {
  constexpr std::array<UChar, 6> start = {0x0f, 0x1f, 0x80, 'c', 'y', 'c'};
  const bool is_marker = bytes.size() == start.size() + 1 && bytes.back() <= UChar(Marker::end) &&
                         VG_(memcmp)(bytes.data(), start.data(), start.size()) == 0;
  return is_marker ? Marker(bytes.back()) : Marker::none;
}

std::optional<MemoryOperand> prefetched_operand(InstructionBytes bytes) {
  const UChar rex = is_rex(bytes[0]) ? bytes[0] : 0;
  const UChar *next = bytes.data() + (rex != 0), *const end = bytes.data() + bytes.size();
  if (end - next < 3 || next[0] != 0x0f || (next[1] != 0x18 && next[1] != 0x0d)) return {};
  const int mode = next[2] >> 6, hint = next[2] >> 3 & 7;
  int base = next[2] & 7;
  next += 3;
  if (mode == 3 || hint > 3) return {};
  MemoryOperand operand;
  constexpr int scaled = 4, no_index = 4, no_base = 5;
  if (base == scaled) {
    const int index = (*next >> 3 & 7) | (rex & 2) << 2;
    if (index != no_index) operand.index = index;
    operand.shift = *next >> 6;
    base = *next++ & 7;
  } else if (mode == 0 && base == no_base) {
    operand.displacement = Addr(end);
  }
  if (mode != 0 || base != no_base) operand.base = base | (rex & 1) << 3;
  std::int32_t wide = 0;
  if (end - next == sizeof wide) VG_(memcpy)(&wide, next, sizeof wide);
  operand.displacement += end - next == 1 ? std::int8_t(*next) : wide;
  return operand;
}

}  // namespace cyclecast::recorder
