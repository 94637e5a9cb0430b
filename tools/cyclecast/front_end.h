#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

/// Parses the arguments, runs the chosen subcommand's callback and returns the exit status.
/// A callback reports failure by throwing Failure, UsageFailure or, when it has already said what
/// went wrong, CLI::RuntimeError.
int run_front_end(CLI::App& app, int argc, char** argv);

/// For a subcommand that runs the compiler: returns the arguments after `--`, and shortens `argc`.
std::vector<std::string> take_compiler_flags(int& argc, char** argv);

struct Shard {
  std::size_t index = 0;  ///< From 0.
  std::size_t count = 1;
};

/// Reads I/N. Shard 0 is shard N, so that people may count from either 0 or 1. Throws UsageFailure.
Shard parse_shard(const std::string& text);

CLI::Option* add_html_option(CLI::App& command, std::string& path);

}  // namespace cyclecast::tools
