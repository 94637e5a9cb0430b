// Rewrites a block into others that compute the same, as a compiler's other flags might.
#pragma once

#include <vector>

#include "support/hex.h"

namespace cyclecast::timing {

/// Returns the block in another order, with a few values spilled to the stack, and with many. They
/// depend only on the bytes. A version that would be the same, or cannot be made, is left out.
std::vector<Bytes> other_versions(ByteView block);

}  // namespace cyclecast::timing
