// Sparse least squares by iteration. The product of the matrix with its transpose is never formed.
#pragma once

#include "learn/regression/sparse_rows.h"

namespace cyclecast::learn {

enum class Solver {
  conjugate_gradients,  ///< On the least-squares problem itself, with the columns scaled.
  bicgstab,             ///< On the normal equations as they are.
};

struct SolverOptions {
  Solver solver = Solver::conjugate_gradients;
  int most_iterations = 1000;
  double tolerance = 1e-5;  ///< For Convergence::residual.
  double ridge = 0;         ///< The weight of the coefficients' squares.
};

struct Convergence {
  std::size_t rows = 0;
  std::size_t unknowns = 0;
  int iterations = 0;
  double residual = 0;  ///< Of the normal equations, relative to that at the start.
  bool converged = true;
};

struct Solution {
  std::vector<int> columns;  ///< Those that have an entry, ascending.
  std::vector<double> coefficients;
  Convergence convergence;
};

/// Starts from zero. Throws Failure if the solver breaks down.
Solution solve_least_squares(SparseRows rows, const SolverOptions& options);

}  // namespace cyclecast::learn
