#include "program/flow/source_files.h"

#include <algorithm>
#include <string>

namespace cyclecast::flow {

bool is_library_source(std::string_view path) {
  constexpr std::string_view folders[] = {"/usr/include/",
                                          "/usr/local/include/",
                                          "/include/c++/",
                                          "/lib/gcc/",
                                          "/lib/clang/",
                                          ".sdk/",
                                          "/Microsoft Visual Studio/",
                                          "/Windows Kits/",
                                          "/rustc/",
                                          "/rust/deps/",
                                          "/rustlib/src/",
                                          "cargo/registry/",
                                          "/usr/lib/go",
                                          "/usr/share/go",
                                          "/usr/local/go/",
                                          "/pkg/mod/"};
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  return std::ranges::any_of(
      folders, [&](std::string_view folder) { return slashed.find(folder) != std::string::npos; });
}

}  // namespace cyclecast::flow
