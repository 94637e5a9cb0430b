// `cyclecast diff`: estimate both versions, compare them, judge the change, report.
#include "cost/model/registry.h"
#include "cyclecast/estimate_options.h"
#include "cyclecast/subcommands.h"
#include "program/flow/names.h"
#include "report/html/pages.h"

namespace cyclecast::tools {
namespace {

struct Versions {
  std::string before;
  std::string after;
  estimate::GateOptions gate;
};

/// A gate for a named CPU must not depend on whether this machine has calibrated it.
Model repeatable_model(const ModelOptions& options) {
  if (options.cpus.size() != 1 || !options.path.empty()) return chosen_model(options);
  return cost::ModelAccess::wrap(
      std::make_shared<cost::CpuModel>(cost::shipped_model(options.cpus.front())));
}

void check_versions(const Versions& versions, const report::Diff& diff) {
  if (diff.before.is_recorded() != diff.after.is_recorded())
    fail("only one of {} and {} is a recording; record both, or neither", versions.before,
         versions.after);
  if (diff.before.has_counts() != diff.after.has_counts())
    warn("only one version has a profile, so the totals of the runs cannot be compared");
  const auto is_used = [&](const std::string& pattern) {
    return std::ranges::any_of(diff.changes, [&](const estimate::Change& change) {
      return flow::matches(pattern, change.function().name);
    });
  };
  for (const std::string& pattern : versions.gate.selection.symbols)
    if (!is_used(pattern))
      fail("no function is called {}; the compiler may have inlined it", pattern);
  for (const std::string& pattern : versions.gate.selection.ignored)
    if (!is_used(pattern)) warn("--ignore: no function is called {}", pattern);
}

void enforce(const Versions& versions, const report::Diff& diff) {
  const estimate::Verdict& verdict = diff.verdict;
  const double limit = *versions.gate.limit;
  if (verdict.run ? verdict.run->before.cycles == 0 || verdict.run->after.cycles == 0
                  : std::ranges::none_of(diff.changes, &estimate::Change::is_comparable))
    fail("{} and {} have no function in common, so nothing was checked", versions.before,
         versions.after);
  if (verdict.run && verdict.run->fails)
    fail(
        "the total of cycles rose by {:.1f}%, which is above {}%; instructions changed by {:+.1f}%",
        verdict.run->percent(), limit, verdict.run->instruction_percent());
  if (const std::size_t count = verdict.failed_rises)
    fail("the cost of {}, which is above {}%{}", report::rise_summary(verdict.rises.front()), limit,
         count > 1 ? fmt::format("; so did that of {} more", count - 1) : "");
}

void print_diff(const Versions& versions, EstimateOptions& options) {
  const Model model = repeatable_model(options.model);
  const estimate::Build old_build = estimate::load_build({versions.before}, options.build);
  const estimate::Build new_build = estimate::load_build({versions.after}, options.build);
  // Code that only moves is no change, so addresses are left out.
  const estimate::Estimate before =
      estimate::estimate(old_build, model, options.trip_counts, estimate::Layout::jumps);
  const estimate::Estimate after =
      estimate::estimate(new_build, model, options.trip_counts, estimate::Layout::jumps);
  warn_of_unused(options.trip_counts, {&before, &after});
  report::Diff diff{before, after, estimate::compare(before, after)};
  check_versions(versions, diff);
  diff.verdict = estimate::judge(before, after, diff.changes, versions.gate);
  std::erase_if(diff.changes, [&](const estimate::Change& change) {
    return !versions.gate.selection.chooses(change.function().name);
  });

  if (!options.html.empty()) report::html::save_diff(diff, options.html);
  (options.json ? report::print_diff_json : report::print_diff)(diff, stdout);
  std::fflush(stdout);
  for (const std::string& warning : diff.verdict.warnings) warn("{}", warning);
  for (const estimate::Estimate* version : {&before, &after})
    require_estimates(estimate::distinct_functions(*version));
  if (versions.gate.limit) enforce(versions, diff);
}

CLI::Option* require_number(CLI::Option* option) {
  return option->check(CLI::NonNegativeNumber)->check([](const std::string& text) {
    return std::isnan(std::stod(text)) ? "not a number" : "";
  });
}

}  // namespace

void add_diff(CLI::App& app, const std::vector<std::string>& compiler_flags) {
  const auto versions = std::make_shared<Versions>();
  estimate::GateOptions& gate = versions->gate;
  CLI::App& command = *app.add_subcommand("diff", "Compare two versions, as a report or a gate");
  command.add_option("OLD", versions->before, "Anything that estimate takes")->required();
  command.add_option("NEW", versions->after, "The same")->required();
  require_number(
      command.add_option("--fail-above", gate.limit,
                         "Exit with 1 if the run's total, or else a known cost, rises by more"))
      ->transform([](const std::string& text) { return text.substr(0, text.rfind('%')); })
      ->type_name("PERCENT");
  require_number(command.add_option("--min-cycles", gate.min_cycles,
                                    "A rise of fewer cycles does not fail (default: 2 per call)"))
      ->type_name("N");
  command
      .add_option("--symbol", gate.selection.symbols,
                  "Only this function; may be repeated, or have *")
      ->allow_extra_args(false)
      ->type_name("NAME");
  command.add_option("--ignore", gate.selection.ignored, "Leave this function out; likewise")
      ->allow_extra_args(false)
      ->type_name("NAME");
  const auto options = add_estimate_options(command, compiler_flags);
  command.footer(
      "Compiler flags follow --. Examples:\n"
      "  cyclecast diff old-run.json new-run.json --mcpu skylake --fail-above 10\n"
      "  cyclecast diff old/parser.c new/parser.c --mcpu skylake --fail-above 10");
  command.callback([versions, options] { print_diff(*versions, *options); });
}

}  // namespace cyclecast::tools
