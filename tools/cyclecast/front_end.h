#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

/// Parses the arguments, runs the chosen subcommand's callback and returns the exit status.
/// A callback reports failure by throwing Failure, UsageFailure or, when it has already said what
/// went wrong, CLI::RuntimeError.
int run_front_end(CLI::App& app, int argc, char** argv);

/// For a subcommand that runs the compiler: returns the arguments after `--`, and shortens `argc`.
std::vector<std::string> take_compiler_flags(int& argc, char** argv);

CLI::Option* add_html_option(CLI::App& command, std::string& path);

}  // namespace cyclecast::tools
