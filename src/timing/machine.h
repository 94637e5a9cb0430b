// Times what a block cannot show: loads that miss, and branches that are mispredicted.
#pragma once

#include <cstddef>
#include <functional>

namespace cyclecast::timing {

enum class Spread {
  packed,       ///< The cache lines are neighbours, on huge pages where Linux gives any.
  one_per_page  ///< Each is on a 4 KB page of its own.
};

/// Each function returns core cycles. Tests supply a model of a machine.
struct Machine {
  /// For each load of a chain that goes round this many cache lines in random order.
  std::function<double(std::size_t lines, Spread)> chase;
  /// For a load whose line is in no cache.
  std::function<double()> uncached_load;
  /// For a branch that goes either way at random, or else always the same way.
  std::function<double(bool at_random)> branch;
};

Machine host_machine();

}  // namespace cyclecast::timing
