// The options that say which code a subcommand works on.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <CLI/CLI.hpp>

#include "program/flow/regions.h"
#include "program/input/read.h"

namespace cyclecast::tools {

struct SourceOptions {
  std::vector<std::string> paths;
  std::optional<std::string> hex;
  std::string format = "auto";
  std::vector<std::string> assembler_flags;  ///< The arguments after `--`.
  std::vector<std::string> symbols;
  flow::Selection selection;  ///< Its symbol is each of `symbols` in turn.
  std::string profile;
  std::size_t top = 0;       ///< 0 if all regions are wanted.
  bool lists_lines = false;  ///< Whether regions get the source line of each instruction.

  /// Returns what messages call the input.
  std::string name() const;
};

/// Reads each input, applies the profile, and calls `take` for each symbol. `take` also receives
/// whether this is the last call. A recording is costed on the given models, or on the host's if
/// there are none. Throws Failure.
void for_each_selection(
    const SourceOptions& source, std::span<const Model> models,
    const std::function<void(const flow::CodeFile&, flow::RegionFinder&, bool is_last)>& take);

/// Reads the input and finds all of its regions. Throws Failure.
std::vector<flow::Region> read_regions(const SourceOptions& source);

/// Adds FILE, --hex, --format and the options that choose regions. `source` must outlive the parse.
void add_source_options(CLI::App& command, SourceOptions& source);

/// Adds --batch, which excludes every option that has been added so far.
CLI::Option& add_batch_option(CLI::App& command, std::string& path);

}  // namespace cyclecast::tools
