// Builds the blocks that probes time.
#pragma once

#include <span>
#include <string_view>

#include "support/hex.h"

namespace cyclecast::training {

/// Assembles statements in Intel's syntax, which semicolons separate.
Bytes code(std::string_view statements);

Bytes operator+(Bytes first, const Bytes& second);
Bytes repeated(const Bytes& part, std::size_t times);
/// Returns `count` parts, cycling through `parts`.
Bytes in_turn(std::span<const Bytes> parts, std::size_t count);
/// Returns each of `few` once, spread evenly among `count` of `many`, which take turns.
Bytes interleaved(std::span<const Bytes> few, std::span<const Bytes> many, std::size_t count);
/// Adds `dec rcx` and a jump back.
Bytes as_loop(Bytes body);

/// Instructions that take a rename slot each, and no port. They differ, because some cores fuse
/// neighbouring nops. They write edx and the flags.
std::span<const Bytes> fillers();

}  // namespace cyclecast::training
