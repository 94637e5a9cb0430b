#include "gnn/network.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <torch/csrc/autograd/custom_function.h>

#include "gnn/aggregate.h"

namespace cyclecast::gnn {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::tensor_list;

float* numbers_of(const Tensor& tensor) { return tensor.data_ptr<float>(); }

/// The graph must outlive the backward pass.
struct Aggregation : torch::autograd::Function<Aggregation> {
  static Messages messages_of(const learn::Graph& graph, const tensor_list& saved) {
    return {graph,
            static_cast<std::size_t>(saved[4].size(0)),
            numbers_of(saved[0]),
            numbers_of(saved[1]),
            numbers_of(saved[2]),
            numbers_of(saved[3])};
  }

  struct GraphPointer : torch::CustomClassHolder {
    explicit GraphPointer(const learn::Graph* pointer) : graph(pointer) {}
    const learn::Graph* graph;
  };

  static Tensor forward(AutogradContext* context, const Tensor& states, const Tensor& labels,
                        const learn::Graph* graph, std::int64_t receivers) {
    Tensor sums = at::empty({receivers, width});
    const Tensor totals = at::empty_like(sums);
    const tensor_list saved = {states, states.exp(), labels, labels.exp(), sums, totals};
    aggregate(messages_of(*graph, saved), numbers_of(sums), numbers_of(totals));
    context->save_for_backward(saved);
    context->saved_data["graph"] =
        at::IValue::make_capsule(c10::make_intrusive<GraphPointer>(graph));
    return sums;
  }

  static tensor_list backward(AutogradContext* context, const tensor_list& of_outputs) {
    const tensor_list saved = context->get_saved_variables();
    const auto& pointer = dynamic_cast<GraphPointer&>(*context->saved_data["graph"].toCapsule());
    const Tensor of_sums = of_outputs[0].contiguous();
    const Tensor of_states = at::zeros_like(saved[0]), of_labels = at::zeros_like(saved[2]);
    propagate_back(messages_of(*pointer.graph, saved), numbers_of(saved[4]), numbers_of(saved[5]),
                   numbers_of(of_sums), numbers_of(of_states), numbers_of(of_labels));
    return {of_states, of_labels, {}, {}};
  }
};

}  // namespace

Tensor Network::parameter(const Tensor& initial) {
  return parameters_.emplace_back(initial.set_requires_grad(true));
}

Network::Affine Network::linear(std::int64_t inputs, std::int64_t outputs) {
  const double bound = 1 / std::sqrt(inputs);
  return {parameter(at::empty({outputs, inputs}).uniform_(-bound, bound, random_)),
          parameter(at::zeros({outputs}))};
}

Network::Affine Network::norm(std::int64_t size) {
  return {parameter(at::ones({size})), parameter(at::zeros({size}))};
}

Network::Network(const Encoding& encoding) : random_(at::detail::createCPUGenerator(1)) {
  constexpr std::int64_t wide = std::int64_t{2} * width;
  embedding_ = parameter(at::randn({std::ssize(encoding.vocabulary) + 1, width}, random_));
  for (int i = 0; i < layer_count; ++i)
    layers_.push_back({parameter(at::randn({learn::Graph::label_count, width}, random_)),
                       linear(width, wide), norm(wide), linear(wide, width), norm(width)});
  if (!encoding.means.empty()) mixer_ = linear(width + std::ssize(encoding.means), wide);
  head_ = linear(encoding.means.empty() ? width : wide, 1);
}

Tensor Network::forward(const Batch& batch) const {
  const auto apply = [](const Affine& map, const Tensor& rows) {
    return at::linear(rows, map.weight, map.bias);
  };
  const auto activate = [](const Affine& scale, const Tensor& rows) {
    return at::layer_norm(rows, {rows.size(1)}, scale.weight, scale.bias).relu();
  };
  Tensor input = at::embedding(embedding_, at::tensor(batch.tokens)), state;
  for (int i = 0; i < layer_count; ++i) {
    const Layer& layer = layers_[i];
    // A farther node can no longer reach a branch.
    const std::int64_t count = batch.near.within[layer_count - 1 - i];
    const Tensor heard = Aggregation::apply(input, layer.edge_labels, &batch.near.graph, count);
    const Tensor hidden = apply(layer.widen, input.narrow(0, 0, count) + heard);
    const Tensor output = apply(layer.narrow, activate(layer.inner_norm, hidden));
    state = i == 0 ? output : state.narrow(0, 0, count) + output;
    input = activate(layer.norm_after, state);
  }
  if (mixer_.weight.defined()) {
    const Tensor features = at::tensor(batch.features).view({input.size(0), -1});
    input = apply(mixer_, at::cat({input, features}, 1)).relu();
  }
  return apply(head_, input).squeeze(1);
}

}  // namespace cyclecast::gnn
