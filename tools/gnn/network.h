// The network of Shih, Svoboda, Su and Liao: embeddings, eight layers of GENConv with residual
// connections (Li and others, "DeeperGCN"), and a linear head on each branch's node.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>  // Clang compiles the rest of libtorch as C++20 only after this.

#include "gnn/inputs.h"

namespace cyclecast::gnn {

class Network {
 public:
  /// Starts from the same random weights every time.
  explicit Network(const Encoding& encoding);

  /// For each branch, the logarithm of the odds of its left edge.
  at::Tensor forward(const Batch& batch) const;

  /// The tensors are shared with the network.
  const std::vector<at::Tensor>& parameters() const { return parameters_; }

 private:
  struct Affine {
    at::Tensor weight, bias;
  };
  struct Layer {
    at::Tensor edge_labels;
    Affine widen, inner_norm, narrow, norm_after;
  };

  at::Tensor parameter(const at::Tensor& initial);
  Affine linear(std::int64_t inputs, std::int64_t outputs);
  Affine norm(std::int64_t size);

  at::Generator random_;
  std::vector<at::Tensor> parameters_;
  at::Tensor embedding_;
  std::vector<Layer> layers_;
  Affine mixer_;  ///< Of a node's state with the hand-made features, if there are any.
  Affine head_;
};

}  // namespace cyclecast::gnn
