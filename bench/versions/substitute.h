// Other instructions that do what one instruction does.
#pragma once

#include <vector>

#include "versions/function.h"

namespace cyclecast::bench {

using Requests = std::vector<ZydisEncoderRequest>;

/// Returns the register of the same width as `like` at this place.
ZydisRegister register_at(int place, ZydisRegister like);

/// Returns sequences that could replace the step, some of which may have no encoding. `live` is
/// what is needed after it. Any other register may be overwritten.
std::vector<Requests> substitutes(const Step& step, const Places& live);

}  // namespace cyclecast::bench
