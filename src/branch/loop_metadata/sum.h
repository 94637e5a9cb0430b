// An expression of scalar evolution as a person would write it. Conversions between widths and the
// rounding of quotients are dropped, so it is not exact for tiny or overflowing values.
#pragma once

#include <llvm/Analysis/ScalarEvolution.h>

#include <map>

#include "branch/loop_metadata/value_names.h"

namespace cyclecast::loop_metadata {

struct Sum {
  std::map<std::string, double> terms;  ///< The factor of each named quantity. None is 0.
  double constant = 0;

  Sum times(double factor) const;
  void add(const Sum& other);
  /// The smallest magnitude among the factors. There must be a term.
  double least_factor() const;
  /// An example is "end - begin + 1".
  std::string text() const;
};

/// There is none if a part of the expression has no name.
std::optional<Sum> sum_of(const llvm::SCEV* expression, const ValueNames& names);

}  // namespace cyclecast::loop_metadata
