// `cyclecast diff`: estimate both versions, compare them, judge the change, report.
#include <fmt/format.h>

#include "cost/model/registry.h"
#include "cyclecast/benchmark_folders.h"
#include "cyclecast/estimate_options.h"
#include "cyclecast/subcommands.h"
#include "program/flow/names.h"
#include "report/html/pages.h"
#include "report/markdown.h"
#include "support/stored_file.h"

namespace cyclecast::tools {
namespace {

struct Versions {
  std::string before;
  std::string after;
  estimate::GateOptions gate;
  bool markdown = false;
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
  if (versions.gate.selection.is_per_call && !(diff.before.has_counts() && diff.after.has_counts()))
    fail("--per-call needs two recordings or profiles; without counts, every cost is per call");
  const auto is_used = [&](const std::string& pattern) {
    for (const estimate::Estimate* version : {&diff.before, &diff.after})
      for (const estimate::NamedRegion& region : estimate::named_regions(version->contexts))
        if (flow::matches(pattern, region.name)) return true;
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

void enforce(const Versions& versions, estimate::Outcome outcome,
             const std::vector<std::string>& all_grounds) {
  std::fflush(stdout);
  const std::string grounds = fmt::format("{}", fmt::join(all_grounds, "; and "));
  if (outcome == estimate::Outcome::fails) throw Failure(grounds);
  if (outcome != estimate::Outcome::cannot_judge) return;
  if (versions.gate.limit) fail("cannot judge: {}", grounds);
  warn("cannot judge: {}", grounds);
}

/// The result points into both builds, so it lasts only while `take` runs.
void compare_versions(const Versions& versions, const Model& model, const EstimateOptions& options,
                      const std::function<void(const report::Diff&)>& take) {
  estimate::Build old_build = estimate::load_build({versions.before}, options.build);
  estimate::Build new_build = estimate::load_build({versions.after}, options.build);
  estimate::keep_what_both_have(old_build, new_build);
  // Code that only moves is no change, so addresses are left out.
  const estimate::Estimate before =
      estimate::estimate(old_build, model, options.trip_counts, estimate::Layout::jumps);
  const estimate::Estimate after =
      estimate::estimate(new_build, model, options.trip_counts, estimate::Layout::jumps);
  warn_of_unused(options.trip_counts, {&before, &after});
  const estimate::Selection& selection = versions.gate.selection;
  const estimate::Scope scope = estimate::find_scope(before, after, selection);
  report::Diff diff{before, after, estimate::compare(before, after, scope)};
  check_versions(versions, diff);
  diff.verdict = estimate::judge(before, after, scope, diff.changes, versions.gate);
  std::erase_if(diff.changes, [&](const estimate::Change& change) {
    const bool is_in_scope = change.old_totals.cycles > 0 || change.new_totals.cycles > 0;
    return !is_in_scope && !selection.chooses(change.function().name);
  });
  take(diff);
}

void print_diff(const Versions& versions, const EstimateOptions& options,
                const report::Diff& diff) {
  if (!options.html.empty()) report::html::save_diff(diff, options.html);
  if (options.json)
    report::print_diff_json(diff, stdout);
  else if (versions.markdown)
    fmt::print("{}", report::markdown_of(report::compared_benchmark("", diff)));
  else
    report::print_summary(report::summary_of(diff), stdout);
  std::fflush(stdout);
  for (const std::string& warning : diff.verdict.warnings) warn("{}", warning);
  for (const estimate::Estimate* version : {&diff.before, &diff.after})
    require_estimates(estimate::distinct_functions(*version));
  enforce(versions, diff.verdict.outcome, diff.verdict.grounds);
}

/// One benchmark's bad file must not hide the results of the others.
report::Benchmark compare_benchmark(const BenchmarkFiles& files, const Versions& folders,
                                    const Model& model, const EstimateOptions& options) {
  if (files.before.empty()) return {.name = files.name, .is_new = true};
  report::Benchmark benchmark;
  try {
    if (files.after.empty()) fail("{} has no recording of it", folders.after);
    compare_versions({files.before, files.after, folders.gate}, model, options,
                     [&](const report::Diff& diff) {
                       benchmark = report::compared_benchmark(files.name, diff);
                       if (options.json) benchmark.json = json_text(report::diff_json(diff));
                     });
  } catch (const Failure& failure) {
    return report::unjudged_benchmark(files.name, failure.what());
  }
  return benchmark;
}

void print_suite(const Versions& folders, const EstimateOptions& options,
                 const report::Suite& suite) {
  if (!options.html.empty()) report::html::save_suite(suite, options.html);
  if (options.json)
    report::print_suite_json(suite, stdout);
  else if (folders.markdown)
    fmt::print("{}", report::markdown_of(suite));
  else
    report::print_suite(suite, stdout);
  enforce(folders, suite.outcome(), suite.grounds());
}

void run_diff(const Versions& versions, const EstimateOptions& options) {
  const Model model = repeatable_model(options.model);
  std::vector<report::Benchmark> benchmarks;
  for (const BenchmarkFiles& files : benchmarks_in(versions.before, versions.after))
    benchmarks.push_back(compare_benchmark(files, versions, model, options));
  if (!benchmarks.empty())
    return print_suite(versions, options, report::Suite(std::move(benchmarks)));
  compare_versions(versions, model, options,
                   [&](const report::Diff& diff) { print_diff(versions, options, diff); });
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
  command
      .add_option("OLD", versions->before,
                  "Anything that estimate takes, or a folder of recordings")
      ->required();
  command.add_option("NEW", versions->after, "The same")->required();
  require_number(
      command.add_option("--fail-above", gate.limit,
                         "Exit with 1 if the cycles rise by more than this, or cannot be compared"))
      ->transform([](const std::string& text) { return text.substr(0, text.rfind('%')); })
      ->type_name("PERCENT");
  require_number(command.add_option("--min-cycles", gate.min_cycles,
                                    "A rise of fewer cycles does not fail (default: 2 per call)"))
      ->type_name("N");
  CLI::Option* symbol =
      command
          .add_option(
              "--symbol", gate.selection.symbols,
              "Only this function or region, with its callees; may be repeated, and may contain *")
          ->allow_extra_args(false)
          ->type_name("NAME");
  command
      .add_flag("--per-call", gate.selection.is_per_call,
                "Compare the cycles per call of --symbol instead of its total")
      ->needs(symbol);
  command
      .add_option("--ignore", gate.selection.ignored,
                  "Leave out this function or region; may be repeated, and may contain *")
      ->allow_extra_args(false)
      ->type_name("NAME");
  const auto options = add_estimate_options(command, compiler_flags);
  command
      .add_flag("--markdown", versions->markdown,
                "Print Markdown, for a pull request or a job summary")
      ->excludes("--json");
  command.footer(
      "Compiler flags follow --. Examples:\n"
      "  cyclecast diff old-run.json new-run.json --mcpu skylake --fail-above 10\n"
      "  cyclecast diff old-runs/ new-runs/ --mcpu skylake --markdown > comment.md\n"
      "  cyclecast diff old/parser.c new/parser.c --mcpu skylake --fail-above 10");
  command.callback([versions, options] { run_diff(*versions, *options); });
}

}  // namespace cyclecast::tools
