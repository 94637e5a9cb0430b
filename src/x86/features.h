// CPU features, by LLVM's names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "x86/zydis.h"

namespace cyclecast::x86 {

using Features = std::vector<std::string>;

/// The features without which the instruction cannot run, joined by '+'.
std::string needed_features(const ZydisDecodedInstruction& instruction);

/// The first feature in `needs` that is not in `features`, or nothing.
std::string_view missing_feature(std::string_view needs, const Features& features);

}  // namespace cyclecast::x86
