// Real code for calibration, from the programs and libraries that are at hand.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/hex.h"

namespace cyclecast::input {

struct Harvest {
  /// These come without the jump, call or return that ends each. None is empty or only padding.
  std::vector<Bytes> blocks;
  /// These are innermost loops of one block and no call, with their closing jump.
  std::vector<Bytes> loops;
};

/// Returns up to `limit` distinct blocks and as many distinct loops of an ELF file, stripped or
/// not. Each has the same chance, and they come in random order, so any prefix is an even sample
/// too. The same seed gives the same result. Throws Failure.
Harvest harvest(const std::string& path, std::size_t limit, std::uint64_t seed);

}  // namespace cyclecast::input
