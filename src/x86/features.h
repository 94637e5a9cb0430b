// CPU features, by LLVM's names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "x86/zydis.h"

namespace cyclecast::x86 {

using Features = std::vector<std::string>;

/// The features without which the instruction cannot run, joined by '+'.
std::string needed_features(const Decoded& decoded);

/// The first feature in `needs` that is not in `features`, or nothing.
std::string_view missing_feature(std::string_view needs, const Features& features);

/// Whether it is 0F 0D with a register in place of a prefetch's address. That is a nop on Intel's
/// CPUs and invalid on AMD's. LLVM has no name for the difference, so this one is our own.
bool is_reserved_nop(const ZydisDecodedInstruction& instruction) noexcept;
inline constexpr std::string_view reserved_nop_feature = "intel-reserved-nop";

}  // namespace cyclecast::x86
