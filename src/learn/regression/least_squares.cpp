#include "learn/regression/least_squares.h"

#include <Eigen/IterativeLinearSolvers>

#include <algorithm>

#include "support/error.h"

namespace cyclecast::learn {
namespace {

using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using MatrixView = Eigen::Map<const Matrix>;

/// Represents the normal equations' matrix in Eigen's BiCGSTAB, which only multiplies by it.
struct NormalMatrix {
  Eigen::Index cols() const { return matrix.cols(); }
  Eigen::VectorXd operator*(const Eigen::VectorXd& vector) const {
    const Eigen::VectorXd fitted = matrix * vector;
    return matrix.transpose() * fitted;
  }

  const MatrixView& matrix;
};

/// Renumbers the columns so that none is empty, and returns their old numbers.
std::vector<int> drop_empty_columns(SparseRows& rows) {
  std::vector<int> numbers(rows.columns.empty() ? 0 : std::ranges::max(rows.columns) + 1);
  for (const int column : rows.columns) numbers[column] = 1;
  std::vector<int> kept;
  for (int column = 0; column < std::ssize(numbers); ++column) {
    if (numbers[column] == 0) continue;
    numbers[column] = static_cast<int>(kept.size());
    kept.push_back(column);
  }
  for (int& column : rows.columns) column = numbers[column];
  return kept;
}

}  // namespace

Solution solve_least_squares(SparseRows rows, const SolverOptions& options) {
  Solution solution{drop_empty_columns(rows)};
  const std::size_t unknowns = solution.columns.size();
  solution.convergence = {rows.size(), unknowns};
  if (unknowns == 0) return solution;
  for (std::size_t column = 0; options.ridge > 0 && column < unknowns; ++column) {
    rows.add(column, 1);
    rows.end_row(0, options.ridge);
  }

  const MatrixView matrix(rows.size(), unknowns, rows.values.size(), rows.starts.data(),
                          rows.columns.data(), rows.values.data());
  const Eigen::Map<const Eigen::VectorXd> targets(rows.targets.data(), rows.size());
  Eigen::VectorXd coefficients = Eigen::VectorXd::Zero(unknowns);
  Eigen::Index iterations = options.most_iterations;
  double residual = options.tolerance;
  if (options.solver == Solver::bicgstab) {
    const Eigen::VectorXd right_side = matrix.transpose() * targets;
    Eigen::internal::bicgstab(NormalMatrix{matrix}, right_side, coefficients,
                              Eigen::IdentityPreconditioner(), iterations, residual);
    if (right_side.isZero(0)) residual = iterations = 0;  // It returns without saying so.
  } else {
    Eigen::LeastSquaresConjugateGradient<Matrix> solver(matrix);
    coefficients = solver.setMaxIterations(iterations).setTolerance(residual).solve(targets);
    iterations = solver.iterations();
    residual = solver.error();
  }
  if (!coefficients.allFinite()) fail("the least-squares solver broke down; try a ridge term");

  solution.coefficients.assign(coefficients.begin(), coefficients.end());
  solution.convergence.iterations = static_cast<int>(iterations);
  solution.convergence.residual = residual;
  solution.convergence.converged = residual <= options.tolerance;
  return solution;
}

}  // namespace cyclecast::learn
