// The GNN's own backward pass, against finite differences.
#include "gnn/aggregate.h"

#include <cmath>
#include <numeric>
#include <random>

#include "testing.h"

namespace cyclecast::testing {
namespace {

using Numbers = std::vector<float>;

Numbers exponentials(Numbers numbers) {
  for (float& number : numbers) number = std::exp(number);
  return numbers;
}

TEST(Aggregation, ItsGradientsAreTheSlopesOfItsSums) {
  constexpr std::size_t nodes = 3, size = nodes * gnn::width;
  const learn::Graph graph{
      .starts = {0, 3, 3, 5}, .sources = {1, 2, 2, 0, 1}, .labels = {0, 1, 2, 0, 0}};
  std::mt19937 random(1);
  // No sum of a state and a label comes near the kink of the ReLU.
  const auto draw = [&](float offset) {
    Numbers numbers(size);
    for (float& number : numbers) number = offset + 0.5F * (static_cast<int>(random() % 5) - 2);
    return numbers;
  };
  Numbers states = draw(0.25F), labels = draw(0), of_states(size), of_labels(size);
  const Numbers of_sums = draw(0.1F);

  const auto loss = [&](bool propagates) {
    const Numbers exp_states = exponentials(states), exp_labels = exponentials(labels);
    const gnn::Messages messages{
        graph, nodes, states.data(), exp_states.data(), labels.data(), exp_labels.data()};
    Numbers sums(size), totals(size);
    gnn::aggregate(messages, sums.data(), totals.data());
    if (propagates)
      gnn::propagate_back(messages, sums.data(), totals.data(), of_sums.data(), of_states.data(),
                          of_labels.data());
    return std::inner_product(sums.begin(), sums.end(), of_sums.begin(), 0.0);
  };
  const double level = loss(true);
  constexpr float step = 1.0F / 512;
  for (const auto& [inputs, gradients] : {std::tie(states, of_states), std::tie(labels, of_labels)})
    for (std::size_t i = 0; i < size; ++i) {
      inputs[i] += step;
      EXPECT_NEAR(gradients[i], (loss(false) - level) / step, 0.005) << i;
      inputs[i] -= step;
    }
}

}  // namespace
}  // namespace cyclecast::testing
