// Makes seeded random vector loops in the shape that compilers give them. They replace real ones on
// a machine whose libraries have few, or none as wide as its CPU allows.
#pragma once

#include <cstdint>

#include "support/hex.h"

namespace cyclecast::timing {

/// Returns a loop for the host, with its closing jump.
Bytes random_vector_loop(std::uint64_t seed);

}  // namespace cyclecast::timing
