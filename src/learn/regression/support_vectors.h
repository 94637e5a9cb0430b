// Support vector machines with a Gaussian kernel, by libsvm.
#pragma once

#include "learn/regression/sparse_rows.h"

namespace cyclecast::learn {

struct SupportVectorOptions {
  double gamma = 0.02;    ///< The kernel is exp(-gamma * squared distance).
  double cost = 10;       ///< Of each unit of error.
  double epsilon = 0.1;   ///< Errors below this are free.
  bool classify = false;  ///< The targets are -1 and 1, and only the sign is to be right.
};

/// The prediction is the bias, plus each coefficient times the kernel of its row.
struct SupportVectors {
  std::vector<std::size_t> rows;
  std::vector<double> coefficients;
  double bias;
};

/// The time grows with the square of the rows, of which there must be some.
SupportVectors fit_support_vectors(const SparseRows& rows, const SupportVectorOptions& options);

}  // namespace cyclecast::learn
