// A support vector classifier with a Gaussian kernel. libsvm trains it.
#pragma once

#include "learn/classifiers/exemplars.h"

namespace cyclecast::learn {

struct SvmOptions {
  /// Training takes time in the square of the rows, so it draws this many, by their weights.
  std::size_t rows;
  double cost;
  /// The kernel is exp(-gamma * mean squared difference of the standardized features).
  double gamma;
};

struct Svm {
  Exemplars vectors;  ///< Their weights are the coefficients.
  float gamma = 0;    ///< For the squared distance of scaled rows.
  float bias = 0;
};

/// Throws Failure.
Svm fit_svm(const Samples& samples, const SvmOptions& options);

/// A probability for each query: a logistic function of its distance from the boundary.
std::vector<float> classify(const Svm& svm, const Samples& queries);

}  // namespace cyclecast::learn
