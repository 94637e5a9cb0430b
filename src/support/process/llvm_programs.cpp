#include "support/process/llvm_programs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace cyclecast {

std::string llvm_program(std::string_view name, std::span<const int> versions) {
  const char* path = std::getenv("PATH");
  for (const int version : versions) {
    std::string program = fmt::format("{}-{}", name, version);
    std::istringstream folders(path ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');)
      if (access(fmt::format("{}/{}", folder, program).c_str(), X_OK) == 0) return program;
  }
  return std::string(name);
}

}  // namespace cyclecast
