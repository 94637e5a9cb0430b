#pragma once

#include <utility>
#include <vector>

namespace cyclecast::learn {

/// A regression problem, built a row at a time: a sparse matrix in compressed rows, and targets.
class SparseRows {
 public:
  /// Adds to an entry of the current row.
  void add(std::size_t column, double value) { current_.emplace_back(column, value); }
  /// Ends the current row. Its squared error will count `weight` times.
  void end_row(double target, double weight = 1);

  std::size_t size() const { return targets.size(); }

  std::vector<int> starts = {0};
  std::vector<int> columns;  ///< Ascending within each row.
  std::vector<double> values;
  std::vector<double> targets;

 private:
  std::vector<std::pair<int, double>> current_;
};

}  // namespace cyclecast::learn
