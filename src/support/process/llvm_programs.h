// Finds the programs of whichever LLVM is installed.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace cyclecast {

/// The supported major versions, newest first. The top CMakeLists.txt has the same list.
inline constexpr std::array llvm_versions = {22, 21, 20, 19};

/// Returns NAME-N for the first of the versions that is on the PATH, as Debian names them, or else
/// the plain name.
std::string llvm_program(std::string_view name, std::span<const int> versions = llvm_versions);

}  // namespace cyclecast
