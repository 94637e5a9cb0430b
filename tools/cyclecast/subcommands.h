// Each function adds one subcommand, and lives in the file of that name.
#pragma once

#include <CLI/CLI.hpp>

namespace cyclecast::tools {

void add_predict(CLI::App& app, const std::vector<std::string>& assembler_flags);
void add_measure(CLI::App& app, const std::vector<std::string>& assembler_flags);
void add_generate(CLI::App& blocks);
void add_graph(CLI::App& blocks);
void add_calibrate(CLI::App& app);
void add_cpus(CLI::App& app);
void add_flags(CLI::App& app);
void add_record(CLI::App& app, const std::vector<std::string>& after_dashes);
void add_estimate(CLI::App& app, const std::vector<std::string>& compiler_flags);
void add_diff(CLI::App& app, const std::vector<std::string>& compiler_flags);

/// The subcommands that `cyclecast-train` runs, with `argv` as it is.
void add_hand_overs(CLI::App& app, CLI::App& blocks, char** argv);

}  // namespace cyclecast::tools
