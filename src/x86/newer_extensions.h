#pragma once

#include <string_view>

#include "support/hex.h"

namespace cyclecast::x86 {

/// The extension, unknown to Zydis 4.0, in whose part of the opcode space `bytes` lie; or "".
std::string_view newer_extension(ByteView bytes) noexcept;

}  // namespace cyclecast::x86
