#pragma once

#include "branch/training/kind.h"

namespace cyclecast::gnn {

/// `gnn` reads the graph alone, and `gnn-features` the table's features too. A payload is a line
/// of JSON with the Encoding, then the network's parameters as floats.
std::vector<branches::Kind> graph_kinds();

}  // namespace cyclecast::gnn
