#pragma once

#include <string>
#include <string_view>

namespace cyclecast {

/// The whole file. Throws Failure, naming the file.
std::string read_file(const std::string& path);

/// Writes under a temporary name and renames, so a full disk or a kill leaves the old file whole.
/// Makes missing folders. Throws Failure, naming the file.
void write_file_atomically(const std::string& path, std::string_view contents);

}  // namespace cyclecast
