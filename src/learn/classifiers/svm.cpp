#include "learn/classifiers/svm.h"

#include <cmath>
#include <numeric>

#include "learn/regression/support_vectors.h"
#include "support/error.h"

namespace cyclecast::learn {
namespace {

/// Evenly spaced along the running sum of the weights. Each draw is of one class, 0 or 1, so that a
/// heavy row whose target lies between them is drawn as both.
Samples draw(const Samples& samples, std::size_t count) {
  const double total = std::accumulate(samples.weights.begin(), samples.weights.end(), 0.0);
  const double spacing = std::max(1.0, total / count);
  Samples drawn{.width = samples.width};
  double position = spacing / 2;
  for (std::size_t i = 0; i < samples.size(); position -= samples.weights[i++]) {
    const int times = std::ceil((samples.weights[i] - position) / spacing);
    for (int time = 0; time < times; ++time, position += spacing)
      drawn.add(samples.row(i), (time + 0.5) / times < samples.targets[i], 1);
  }
  return drawn;
}

}  // namespace

Svm fit_svm(const Samples& samples, const SvmOptions& options) {
  const Exemplars drawn = Exemplars::of(draw(samples, options.rows));
  SparseRows rows;
  for (std::size_t i = 0; i < drawn.scaled.size(); ++i) {
    for (std::size_t column = 0; column < samples.width; ++column)
      if (const std::uint8_t value = drawn.scaled.row(i)[column]) rows.add(column, value);
    rows.end_row(2 * drawn.scaled.targets[i] - 1);
  }
  Svm svm{.vectors = {.scales = drawn.scales, .scaled = {.width = drawn.scaled.width}}};
  svm.gamma = options.gamma / samples.width / std::pow(Exemplars::steps_per_deviation, 2);
  const SupportVectors fitted =
      fit_support_vectors(rows, {.gamma = svm.gamma, .cost = options.cost, .classify = true});
  if (fitted.rows.empty()) fail("the rows drawn for the SVM are all of one class");
  svm.bias = fitted.bias;
  for (std::size_t i = 0; i < fitted.rows.size(); ++i)
    svm.vectors.scaled.add(drawn.scaled.row(fitted.rows[i]), 0, fitted.coefficients[i]);
  return svm;
}

std::vector<float> classify(const Svm& svm, const Samples& queries) {
  const Samples& vectors = svm.vectors.scaled;
  std::vector<std::uint32_t> distances(vectors.size());
  std::vector<float> probabilities;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    squared_distances(svm.vectors.scale(queries.row(query)), vectors.values, distances.data());
    float margin = svm.bias;
    for (std::size_t i = 0; i < vectors.size(); ++i)
      margin += vectors.weights[i] * std::exp(-svm.gamma * distances[i]);
    probabilities.push_back(1 / (1 + std::exp(-margin)));
  }
  return probabilities;
}

}  // namespace cyclecast::learn
