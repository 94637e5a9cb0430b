// Whatever users have, as machine code with frequencies: source is compiled, and the rest is read.
#pragma once

#include "estimate/read/compile.h"
#include "program/recording/build.h"

namespace cyclecast::estimate {

using recording::Build;

/// A large program's recording is past the limit on text, so one is known by its first bytes.
bool starts_as_recording(const std::string& path);

/// Each path is C, C++, IR, a compile_commands.json or its folder, or an ELF file. A recording must
/// be the only one. There is at least one function. Throws Failure.
Build load_build(const std::vector<std::string>& paths, const BuildOptions& options);

/// If only one of two recordings has events, takes them out of it, and leaves a note there.
void keep_what_both_have(Build& one, Build& other);

}  // namespace cyclecast::estimate
