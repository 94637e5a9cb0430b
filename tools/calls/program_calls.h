#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace cyclecast::tools {

struct CountedCall {
  std::vector<std::uint8_t> features;
  double share = 0;  ///< Its runs for each instruction that the program ran.
};

/// The calls in a collected folder whose counts are known, described as the plugin would see them
/// with its built-in branch model. Throws Failure.
std::vector<CountedCall> calls_of_program(const std::filesystem::path& folder);

}  // namespace cyclecast::tools
