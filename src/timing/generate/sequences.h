#pragma once

#include <cstddef>
#include <cstdint>

#include "support/hex.h"

namespace cyclecast::timing {

/// A loop-free sequence of exactly `length` instructions that this host can time, and that depends
/// only on the arguments, the host's features and the catalogue of forms. With `memory`, about two
/// in five of its instructions load or store.
Bytes random_sequence(std::uint64_t seed, std::size_t length, bool memory);

}  // namespace cyclecast::timing
