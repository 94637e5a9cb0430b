#pragma once

#include <string>

#include "x86/features.h"

namespace cyclecast::timing {

/// Why the harness will not run the instruction on a CPU with these features, as the end of a
/// sentence that starts with its name. Empty if it will.
std::string refusal(const x86::Decoded& decoded, const x86::Features& features);

}  // namespace cyclecast::timing
