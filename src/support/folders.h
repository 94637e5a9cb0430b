// What a folder holds.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace cyclecast {

/// Returns the folder's own files with this extension, such as ".bc", in no particular order.
inline std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                   std::string_view extension) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder))
    if (file.extension() == extension) files.push_back(file);
  return files;
}

}  // namespace cyclecast
