// Tells the user's own source files from those of libraries, whose lines say little about a loop.
#pragma once

#include <string_view>

namespace cyclecast::flow {

/// Whether the path lies where toolchains and package managers keep their sources.
bool is_library_source(std::string_view path);

}  // namespace cyclecast::flow
