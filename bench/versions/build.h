// Makes the versions of every kernel.
#pragma once

#include "versions/table.h"

namespace cyclecast::bench {

/// Returns versions that are not yet timed. Each has been run on random inputs, and gave the same
/// results as its kernel's first. Throws Failure if a compiler fails or its build differs.
std::vector<Version> build_versions();

}  // namespace cyclecast::bench
