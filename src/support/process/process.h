// Runs other programs. No shell is involved, so arguments stay text.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cyclecast {

struct Command {
  std::vector<std::string> arguments;              ///< The first is the program, looked up on PATH.
  std::map<std::string, std::string> environment;  ///< Set on top of this process's own.
  std::string folder;                              ///< Where it runs; empty for here.
  std::string input;                               ///< All of its standard input.
  std::chrono::milliseconds time_limit{0};         ///< By the wall clock; zero for none.
  /// It uses this process's own three streams, so `input` is ignored and nothing is captured.
  bool shares_streams = false;
};

struct ProcessResult {
  int status = 0;  ///< The exit status or, as in a shell, 128 plus the signal that ended it.
  bool timed_out = false;
  double cpu_seconds = 0;  ///< User and system time, with that of the children it waited for.
  std::string out;
  std::string err;
};

/// Runs the command to its end, or kills it and its children at the time limit. They also end if
/// this process does. Throws Failure only if the command cannot be started. Several threads may
/// call this at once.
ProcessResult run_process(const Command& command);

/// The command's standard output. Throws Failure, with its standard error, unless it exits with 0.
std::string output_of(const Command& command);

/// The folder that holds the running program.
std::filesystem::path program_folder();

}  // namespace cyclecast
