// Edits of a function that keep its results, of the kinds that a superoptimizer makes.
#pragma once

#include <array>
#include <random>
#include <string_view>

#include "versions/function.h"

namespace cyclecast::bench {

struct Rewrite {
  std::string_view name;
  /// Edits the function at or around this step, if that is legal there.
  void (*apply)(Function& function, std::size_t at, std::mt19937& random);
};

extern const std::array<Rewrite, 4> rewrites;

}  // namespace cyclecast::bench
