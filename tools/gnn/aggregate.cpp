#include "gnn/aggregate.h"

#include <algorithm>
#include <array>

namespace cyclecast::gnn {
namespace {

using Channels = std::array<float, width>;

struct Message {
  Channels value;   ///< Without the 1e-7.
  Channels weight;  ///< Its exponential.
};

Message message_over(const Messages& messages, std::uint32_t edge) {
  const std::size_t source = std::size_t{messages.graph.sources[edge]} * width;
  const std::size_t label = std::size_t{messages.graph.labels[edge]} * width;
  Message message;
  for (int c = 0; c < width; ++c) {
    message.value[c] = std::max(messages.states[source + c] + messages.labels[label + c], 0.F);
    message.weight[c] =
        std::max(messages.exp_states[source + c] * messages.exp_labels[label + c], 1.F);
  }
  return message;
}

constexpr float epsilon = 1e-7;

}  // namespace

void aggregate(const Messages& messages, float* sums, float* totals) noexcept {
  const std::vector<std::uint32_t>& starts = messages.graph.starts;
  for (std::size_t node = 0; node < messages.receivers; ++node) {
    Channels sum{}, total{};
    for (std::uint32_t edge = starts[node]; edge < starts[node + 1]; ++edge) {
      const Message message = message_over(messages, edge);
      for (int c = 0; c < width; ++c) {
        sum[c] += (message.value[c] + epsilon) * message.weight[c];
        total[c] += message.weight[c];
      }
    }
    // A total is below 1 only for a node that receives no messages.
    for (int c = 0; c < width; ++c) sum[c] /= std::max(total[c], 1.F);
    std::ranges::copy(sum, sums + node * width);
    std::ranges::copy(total, totals + node * width);
  }
}

void propagate_back(const Messages& messages, const float* sums, const float* totals,
                    const float* of_sums, float* of_states, float* of_labels) noexcept {
  const learn::Graph& graph = messages.graph;
  for (std::size_t node = 0; node < messages.receivers; ++node) {
    const std::size_t row = node * width;
    for (std::uint32_t edge = graph.starts[node]; edge < graph.starts[node + 1]; ++edge) {
      const Message message = message_over(messages, edge);
      Channels gradient;
      for (int c = 0; c < width; ++c) {
        const float slope =
            message.weight[c] / totals[row + c] * (1 + message.value[c] - sums[row + c]);
        gradient[c] = of_sums[row + c] * (message.value[c] > 0 ? slope : 0);
      }
      for (float* into : {of_states + std::size_t{graph.sources[edge]} * width,
                          of_labels + std::size_t{graph.labels[edge]} * width})
        for (int c = 0; c < width; ++c) into[c] += gradient[c];
    }
  }
}

}  // namespace cyclecast::gnn
