// Compiles the kernels in many ways.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "versions/function.h"

namespace cyclecast::bench {

struct Build {
  std::string name;  ///< The compiler and its flags.
  Function function;
};

/// Returns, for each of the named kernels, its builds that this CPU can run and that have no
/// branch. Throws Failure if a compiler fails.
std::vector<std::vector<Build>> compile_kernels(std::span<const std::string> kernels);

}  // namespace cyclecast::bench
