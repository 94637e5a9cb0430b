// What valgrind's log of one process says, at the verbosity of `-v -v`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast::recording {

struct ValgrindLog {
  std::string command;
  /// Each object's path, and what was added to its addresses when it was loaded.
  std::vector<std::pair<std::string, std::uint64_t>> shifts;

  // Each of the rest is empty unless it has ended the process.
  std::string fatal_instruction;  ///< An example is "`vpaddd zmm0, zmm0, zmm1` in main".
  std::string unreadable_file;
  std::string own_failure;  ///< Valgrind's first words about any other fault of its own.
};

ValgrindLog read_valgrind_log(std::string_view text);

}  // namespace cyclecast::recording
