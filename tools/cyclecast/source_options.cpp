#include "cyclecast/source_options.h"

#include <fmt/format.h>

#include <charconv>

#include "cyclecast/model_options.h"
#include "estimate/hot_loops.h"
#include "program/profile/profile.h"
#include "support/error.h"

namespace cyclecast::tools {
namespace {

/// Disassemblers print addresses in hex, most often with no 0x.
std::uint64_t hex_address(std::string_view text) {
  const std::string_view digits =
      text.substr(text.starts_with("0x") || text.starts_with("0X") ? 2 : 0);
  std::uint64_t address = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), address, 16);
  if (error != std::errc() || end != digits.end())
    throw CLI::ValidationError("--address", "expected hex digits, such as 0x1190");
  return address;
}

void add_selection_options(CLI::App& command, SourceOptions& source, CLI::Option* hex) {
  CLI::Option* symbol = command.add_option(
      "--symbol", source.symbols,
      "Only this function, by mangled or demangled name, or by a glob; may be repeated");
  symbol->type_name("NAME")->allow_extra_args(false)->excludes(hex);
  command
      .add_option_function<std::string>(
          "--address",
          [&source](const std::string& text) { source.selection.address = hex_address(text); },
          "Only the loop that contains this address, or else the function")
      ->type_name("HEX")
      ->excludes(hex)
      ->excludes(symbol);
  command.add_flag("--loops", source.selection.loops_only, "Only loops");
  command
      .add_option(
          "--profile", source.profile,
          "List the loops by their share of a recording, a perf.data or perf script's output")
      ->type_name("FILE")
      ->excludes(hex);
  command
      .add_option(
          "--top", source.top,
          "Only the N regions with the largest share of the profile, or else the most cycles")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000));
}

/// An option that is not given stands for one empty value.
std::vector<std::string> at_least_one(std::vector<std::string> values) {
  values.resize(std::max<std::size_t>(values.size(), 1));
  return values;
}

/// A recording's loops are those of its estimate, as `estimate` shows them.
std::vector<estimate::Estimate> estimates_of(const estimate::Build& recorded,
                                             std::span<const Model> models) {
  if (recorded.empty()) return {};
  if (models.empty()) return {estimate::estimate(recorded, chosen_model({}))};
  std::vector<estimate::Estimate> estimates;
  for (const Model& model : models) estimates.push_back(estimate::estimate(recorded, model));
  return estimates;
}

flow::CodeFile read_code(const input::Source& input,
                         const std::optional<profile::Profile>& profile) {
  if (profile && input.path.empty()) return profile::read_profiled_code(*profile);
  flow::CodeFile file = input::read(input);
  if (profile) profile::apply(*profile, file);
  return file;
}

}  // namespace

std::string SourceOptions::name() const {
  std::vector<std::string> names;
  for (const std::string& path : at_least_one(paths))
    names.push_back(input::Source{path, hex}.name());
  return fmt::format("{}", fmt::join(names, ", "));
}

void for_each_selection(
    const SourceOptions& source, std::span<const Model> models,
    const std::function<void(const flow::CodeFile&, flow::RegionFinder&, bool)>& take) {
  if (std::ranges::count(source.paths, "-") + (source.profile == "-") > 1)
    throw UsageFailure("only one FILE or --profile can be standard input");
  std::optional<profile::Profile> profile;
  if (!source.profile.empty()) profile = profile::read_profile(source.profile);
  const std::vector<estimate::Estimate> estimates =
      profile ? estimates_of(profile->recorded, models) : std::vector<estimate::Estimate>();
  const std::vector<std::string> paths = at_least_one(source.paths);
  const std::vector<std::string> symbols = at_least_one(source.symbols);
  std::size_t left = paths.size() * symbols.size();
  for (const std::string& path : paths) {
    const input::Source input{path, source.hex, source.format, source.assembler_flags};
    flow::CodeFile file =
        estimates.empty()
            ? read_code(input, profile)
            : flow::CodeFile{.name = path.empty() ? profile->name : path, .profile_unit = "cycles"};
    const std::string object = estimates.empty() || path.empty()
                                   ? ""
                                   : profile::recorded_path(*profile, input::read(input));
    if (profile) file.profile_events = profile->events;
    for (flow::Section& section : file.program) section.lists_lines = source.lists_lines;
    for (const std::string& symbol : symbols) {
      flow::Selection selection = source.selection;
      selection.symbol = symbol;
      flow::RegionFinder finder =
          estimates.empty() ? flow::RegionFinder(file, selection)
                            : flow::RegionFinder(estimate::hot_loops(estimates, selection, object));
      take(file, finder, --left == 0);
    }
  }
}

std::vector<flow::Region> read_regions(const SourceOptions& source) {
  if (source.top > 0 && source.profile.empty()) throw UsageFailure("--top needs --profile here");
  std::vector<flow::Region> regions;
  for_each_selection(source, {}, [&](const flow::CodeFile& file, flow::RegionFinder& finder, bool) {
    for (flow::Region& region : finder.next(source.top > 0 ? source.top : SIZE_MAX)) {
      if (source.paths.size() > 1) region.input = file.name;
      regions.push_back(std::move(region));
    }
  });
  return regions;
}

void add_source_options(CLI::App& command, SourceOptions& source) {
  CLI::Option* file = command.add_option(
      "FILE", source.paths,
      "Assembly, a listing, hex, an object file or a program; - is standard input. Flags for the "
      "assembler, such as -I and -D, go after --");
  CLI::Option* hex = command.add_option_function<std::string>(
      "--hex", [&source](const std::string& text) { source.hex = text; },
      "The machine code of one block");
  hex->type_name("HEX")->excludes(file);
  add_selection_options(command, source, hex);
  command.add_option("--format", source.format, "The format of FILE, if it is not recognised")
      ->type_name("FORMAT")
      ->check(CLI::IsMember(input::format_names()));
}

CLI::Option& add_batch_option(CLI::App& command, std::string& path) {
  const std::vector<CLI::Option*> not_for_batches = command.get_options();
  CLI::Option& batch =
      *command.add_option("--batch", path, "Read one hex block per line, and print CSV")
           ->type_name("FILE");
  for (CLI::Option* other : not_for_batches)
    if (other != command.get_help_ptr()) batch.excludes(other);
  return batch;
}

}  // namespace cyclecast::tools
