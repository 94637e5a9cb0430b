// x86 has several encodings for many instructions, and a disassembler prints one text for them all.
// Where a listing shows an instruction's length, this finds the encoding that was meant.
#pragma once

#include <optional>

#include "support/hex.h"

namespace cyclecast::input {

/// Returns an encoding of the instruction that has that length, if a compiler, a linker or a JIT is
/// known to make one. Unless `may_pad`, immediates and displacements keep their least size.
std::optional<Bytes> encoding_of_length(ByteView instruction, std::size_t length, bool may_pad);

}  // namespace cyclecast::input
