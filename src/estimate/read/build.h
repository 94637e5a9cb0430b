// Whatever users have, as machine code with frequencies: source is compiled, and the rest is read.
#pragma once

#include "estimate/read/compile.h"

namespace cyclecast::estimate {

using Build = std::vector<flow::Module>;

/// Each path is C, C++, IR, a compile_commands.json or its folder, or an ELF file. A recording must
/// be the only one. There is at least one function. Throws Failure.
Build load_build(const std::vector<std::string>& paths, const BuildOptions& options);

}  // namespace cyclecast::estimate
