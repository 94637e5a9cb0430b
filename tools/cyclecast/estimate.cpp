// `cyclecast estimate`: load the build, estimate it, rank its functions, report.
#include "cyclecast/estimate_options.h"
#include "cyclecast/subcommands.h"
#include "program/flow/names.h"
#include "report/html/pages.h"

namespace cyclecast::tools {
namespace {

struct ChosenFunctions {
  std::vector<std::string> paths;
  std::string profile;
  std::string symbol;
  std::size_t top = 0;
};

/// A perf.data among the files is the profile.
void take_profile_from_paths(ChosenFunctions& chosen) {
  std::erase_if(chosen.paths, [&](const std::string& path) {
    if (!profile::is_from_perf_record(path)) return false;
    if (!chosen.profile.empty()) throw UsageFailure("estimate takes only one profile");
    chosen.profile = path;
    return true;
  });
  if (chosen.paths.empty())
    fail(
        "{}: a profile has no counts; pass a recording of the same run beside it, or use predict "
        "--profile",
        chosen.profile);
}

estimate::Measured measured_in(const std::string& path, const estimate::Estimate& result) {
  if (!result.is_recorded())
    fail("{}: a profile can only be compared with a recording of the same run", path);
  const profile::Profile profile = profile::read_profile(path);
  return estimate::set_against(result, profile,
                               profile::place_samples(profile, *result.functions.front().module));
}

[[noreturn]] void refuse_symbol(const std::string& symbol, const estimate::Estimate& result) {
  for (const estimate::NamedRegion& region : estimate::named_regions(result.contexts))
    if (flow::matches(symbol, region.name))
      fail("{} is a region, not a function; leave out --symbol to see its cycles", region.name);
  fail("no function is called {}; the compiler may have inlined it", symbol);
}

void save_page(const report::Ranking& ranking, const std::string& path) {
  estimate::PathCoster coster(ranking.estimate.model);
  std::vector<report::html::FunctionSection> sections;
  for (const estimate::FunctionEstimate* function : report::html::functions_on_page(ranking))
    sections.push_back({function, estimate::explain_hottest_loop(*function, coster)});
  report::html::save_estimate(ranking, sections, path);
}

void print_estimate(ChosenFunctions& chosen, EstimateOptions& options) {
  take_profile_from_paths(chosen);
  const Model model = chosen_model(options.model);
  const estimate::Build build = estimate::load_build(chosen.paths, options.build);
  const estimate::Estimate result = estimate::estimate(build, model, options.trip_counts);
  warn_of_unused(options.trip_counts, {&result});
  const std::vector<const estimate::FunctionEstimate*> all = estimate::distinct_functions(result);
  report::Ranking ranking{result, all, {}, !chosen.symbol.empty() || chosen.top > 0};
  std::vector<const estimate::FunctionEstimate*>& functions = ranking.functions;
  std::erase_if(functions, [&](const estimate::FunctionEstimate* function) {
    return !chosen.symbol.empty() && !flow::matches(chosen.symbol, function->name);
  });
  if (functions.empty()) refuse_symbol(chosen.symbol, result);
  constexpr std::size_t most_loops_and_lines = 100;
  if (result.has_counts())
    ranking.run = estimate::summarize_run(all, functions, most_loops_and_lines);
  if (chosen.top > 0) functions.resize(std::min(functions.size(), chosen.top));
  if (!chosen.profile.empty()) ranking.measured = measured_in(chosen.profile, result);

  if (!options.html.empty()) save_page(ranking, options.html);
  (options.json ? report::print_estimate_json : report::print_estimate)(ranking, stdout);
  require_estimates(functions);
}

}  // namespace

void add_estimate(CLI::App& app, const std::vector<std::string>& compiler_flags) {
  const auto chosen = std::make_shared<ChosenFunctions>();
  CLI::App& command =
      *app.add_subcommand("estimate", "Say where the cycles of a run, or of each call, go");
  command
      .add_option(
          "FILE", chosen->paths,
          "A recording, C, C++, IR, compile_commands.json, or ELF built with `flags --estimate`")
      ->required();
  command
      .add_option("--profile", chosen->profile,
                  "A perf.data or perf script's output, to compare with a recording")
      ->type_name("FILE");
  command.add_option("--symbol", chosen->symbol, "Only this function")->type_name("NAME");
  command.add_option("--top", chosen->top, "Only the costliest functions")
      ->check(CLI::PositiveNumber);
  const auto options = add_estimate_options(command, compiler_flags);
  command.footer(
      "Compiler flags follow --. Examples:\n"
      "  cyclecast estimate run.json\n"
      "  cyclecast estimate run.json perf.data\n"
      "  cyclecast estimate examples/histogram.c --html report.html -- -O3\n"
      "  cyclecast estimate build/compile_commands.json --top 20");
  command.callback([chosen, options] { print_estimate(*chosen, *options); });
}

}  // namespace cyclecast::tools
