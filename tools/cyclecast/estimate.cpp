// `cyclecast estimate`: load the build, estimate it, rank its functions, report.
#include <ranges>

#include "cyclecast/estimate_options.h"
#include "cyclecast/subcommands.h"
#include "program/flow/names.h"
#include "report/html/pages.h"

namespace cyclecast::tools {
namespace {

struct ChosenFunctions {
  std::vector<std::string> paths;
  std::string symbol;
  std::size_t top = 0;
};

void print_estimate(const ChosenFunctions& chosen, EstimateOptions& options) {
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
  if (functions.empty())
    fail("no function is called {}; the compiler may have inlined it", chosen.symbol);
  constexpr std::size_t most_loops_and_lines = 100;
  if (result.has_counts())
    ranking.run = estimate::summarize_run(all, functions, most_loops_and_lines);
  if (chosen.top > 0) functions.resize(std::min(functions.size(), chosen.top));

  if (!options.html.empty()) {
    estimate::PathCoster coster(model);
    for (const auto* function : functions | std::views::take(report::html::most_sections))
      ranking.hottest_loops.push_back(estimate::explain_hottest_loop(*function, coster));
    report::html::save_estimate(ranking, options.html);
  }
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
  command.add_option("--symbol", chosen->symbol, "Only this function")->type_name("NAME");
  command.add_option("--top", chosen->top, "Only the costliest functions")
      ->check(CLI::PositiveNumber);
  const auto options = add_estimate_options(command, compiler_flags);
  command.footer(
      "Compiler flags follow --. Examples:\n"
      "  cyclecast estimate run.json\n"
      "  cyclecast estimate examples/histogram.c --html report.html -- -O3\n"
      "  cyclecast estimate build/compile_commands.json --top 20");
  command.callback([chosen, options] { print_estimate(*chosen, *options); });
}

}  // namespace cyclecast::tools
