// GENConv's messages and their softmax-weighted sum, in one loop. As separate operations of
// libtorch they would each pass over a matrix with a row for every edge.
//
// For each edge j → i and each channel, m = ReLU(h_j + e) + 1e-7, and node i gets
// a = Σ m·exp(m) / Σ exp(m). The caller supplies exp(h) and exp(e), so an edge only multiplies.
#pragma once

#include "learn/classifiers/graph.h"

namespace cyclecast::gnn {

constexpr int width = 32;

/// Each matrix has rows of `width` numbers.
struct Messages {
  const learn::Graph& graph;
  std::size_t receivers;             ///< The first nodes.
  const float *states, *exp_states;  ///< A row for each sending node.
  const float *labels, *exp_labels;  ///< A row for each label of an edge.
};

/// Writes a row of each for every receiver. `totals` gets Σ exp(m).
void aggregate(const Messages& messages, float* sums, float* totals) noexcept;

/// Adds to the gradients of the states and the labels, given that of the sums.
void propagate_back(const Messages& messages, const float* sums, const float* totals,
                    const float* of_sums, float* of_states, float* of_labels) noexcept;

}  // namespace cyclecast::gnn
