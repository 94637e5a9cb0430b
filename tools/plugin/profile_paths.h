#pragma once

#include <string>
#include <vector>

namespace cyclecast::plugin {

/// The profiles that this process's command line names, the last one first. Clang's front end reads
/// the profile of -fprofile-instr-use itself, and tells neither LLVM nor the module where it is.
std::vector<std::string> profiles_on_command_line();

}  // namespace cyclecast::plugin
