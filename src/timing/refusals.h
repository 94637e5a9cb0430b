#pragma once

#include <string>

#include "x86/zydis.h"

namespace cyclecast::timing {

/// Why the harness will not run the instruction on this host, as the end of a sentence that starts
/// with its name. Empty if it will.
std::string refusal(const x86::Decoded& decoded);

}  // namespace cyclecast::timing
