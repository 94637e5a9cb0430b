#include "learn/regression/sparse_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/error.h"

namespace cyclecast::learn {

void SparseRows::end_row(double target, double weight) {
  if (columns.size() + current_.size() > std::numeric_limits<int>::max())
    fail("the data is too large: its matrix has over 2^31 entries");
  const double scale = std::sqrt(weight);
  std::ranges::sort(current_);
  for (auto entry = current_.begin(); entry != current_.end();) {
    const int column = entry->first;
    double sum = 0;
    for (; entry != current_.end() && entry->first == column; ++entry) sum += entry->second;
    if (sum == 0) continue;
    columns.push_back(column);
    values.push_back(scale * sum);
  }
  current_.clear();
  starts.push_back(static_cast<int>(columns.size()));
  targets.push_back(scale * target);
}

}  // namespace cyclecast::learn
