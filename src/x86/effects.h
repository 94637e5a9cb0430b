// The architectural effects of an instruction. The cost models' own account, in dependences.h, is
// smaller, and leaves out what takes no time.
#pragma once

#include <cyclecast/instruction.hpp>

#include "x86/zydis.h"

namespace cyclecast::x86 {

/// Fills in everything but the form.
Effects effects_of(const Decoded& decoded) noexcept;

}  // namespace cyclecast::x86
