// Valgrind before 3.20 gives up on a file with clang's kind of DWARF 5. It needs no DWARF to count,
// but has no option to skip it. The user's files must run from their real paths, so it is valgrind
// that is copied: in the copy of its tool, the name of the section that it looks for is changed.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cyclecast::recording {

/// Returns the environment variables with which the installed valgrind accepts any program. They
/// may refer to files that this makes in `folder`. A new enough valgrind needs neither. Throws
/// Failure.
std::map<std::string, std::string> valgrind_environment(const std::filesystem::path& folder);

}  // namespace cyclecast::recording
