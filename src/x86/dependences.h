#pragma once

#include "x86/instruction.h"
#include "x86/zydis.h"

namespace cyclecast::x86 {

/// Fills in the registers, flags and memory that the instruction reads and writes, and the traits
/// that follow from them.
void add_dependences(const Decoded& decoded, Instruction& instruction) noexcept;

}  // namespace cyclecast::x86
