// The results of `estimate` and `diff` as text, and the phrases that the page shares.
#include <fmt/format.h>

#include <ranges>

#include "report/estimates.h"
#include "report/predictions.h"
#include "report/regions.h"
#include "report/run_tables.h"

namespace cyclecast::report {
namespace {

using estimate::FunctionEstimate;

constexpr std::size_t most_listed = 3;
/// A smaller share would read 0%.
constexpr double least_percent_listed = 0.5;

void print_table(const Table& table, std::FILE* out) {
  std::vector<std::vector<std::string>> rows = table.rows;
  rows.insert(rows.begin(), table.headings);
  std::vector<std::size_t> widths(table.headings.size() - 1);
  for (const std::vector<std::string>& row : rows)
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  fmt::print(out, "\n{}\n", table.title);
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) fmt::print(out, "  {:>{}}", row[i], widths[i]);
    fmt::print(out, "{}{}\n", row.back().empty() ? "" : "  ", row.back());
  }
}

void print_function(const FunctionEstimate& function, std::FILE* out) {
  const flow::Place place = function.code->place();
  fmt::print(out, "\n{}{}: ", function.name,
             place.line == 0 ? "" : fmt::format(" ({})", function.module->name_of(place)));
  if (!function.error.empty()) return fmt::print(out, "no estimate: {}\n", function.error);
  if (!function.formulas.function.empty())
    fmt::print(out, "{} cycles\n  ", function.formulas.function);
  fmt::print(out, "{:.1f} cycles per call{}, {:.1f} without callees\n", function.cycles(),
             guess_label(function), function.self_cycles());
  const auto share = [&](double cycles) {
    return std::min(percent_of(cycles, function.self_cycles()), 100.0);
  };
  const std::vector<estimate::LoopEstimate> loops = function.loops();
  for (const estimate::LoopEstimate& loop : loops | std::views::take(most_listed))
    fmt::print(out, "  {:3.0f}%  {}\n", share(loop.cycles()), loop_summary(loop));
  if (share(function.own.sum.mispredictions) >= least_percent_listed)
    fmt::print(out, "  {:3.0f}%  mispredicted branches\n", share(function.own.sum.mispredictions));
  const std::vector<estimate::LineCycles> lines = function.lines();
  for (const estimate::LineCycles& line : lines | std::views::take(most_listed))
    if (share(line.cycles) >= least_percent_listed)
      fmt::print(out, "  {:3.0f}%  line {}\n", share(line.cycles),
                 function.module->name_of(line.place));
  print_notes(function.notes, out);
}

/// Lists the changes in cycles per call of the functions that have no counts.
void print_guessed_changes(const Diff& diff, std::FILE* out) {
  constexpr const char* row = "{:>12} {:>12} {:>9} {:>9} {:>10}  {}\n";
  const auto percent = [](double share) { return fmt::format("{:+.1f}%", share); };
  std::size_t unchanged = 0, count = 0;
  for (const estimate::Change& change : diff.changes) {
    if (diff.verdict.run && change.function().code->is_counted()) continue;
    if (count++ == 0) {
      fmt::print(out, "\nCycles per call, at guessed frequencies that the gate does not use\n");
      fmt::print(out, row, "old cycles", "new cycles", "change", "of cost", "frequency",
                 "function");
    }
    const std::string old = cycles_cell(change.before), now = cycles_cell(change.after);
    const std::string& name = change.function().name;
    if (status_of(change) == std::string_view("unchanged"))
      ++unchanged;
    else if (change.is_comparable() && !change.is_unknown)
      fmt::print(out, row, old, now, percent(change.total()), percent(change.cost),
                 percent(change.frequency), name);
    else
      fmt::print(out, row, old, now, "", "", "", fmt::format("{} ({})", name, status_of(change)));
  }
  if (count == 0) return;
  fmt::print(out, "\n{} of {} functions unchanged.\n\n", unchanged, count);
  fmt::print(out, "{}\n",
             diff.verdict.rises.empty() ? "The code itself shows no rise in cost."
                                        : "The code itself shows these rises in cost:");
  for (const estimate::Rise& rise : diff.verdict.rises)
    fmt::print(out, "  {}\n", rise_summary(rise));
}

}  // namespace

std::string cycles_cell(const FunctionEstimate* function) {
  return function && function->error.empty() ? fmt::format("{:.1f}", function->cycles()) : "-";
}

const char* guess_label(const FunctionEstimate& function) {
  return function.is_guess() ? " (a guess)" : "";
}

double percent_of(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

std::string estimate_basis(const estimate::Estimate& estimate) {
  return fmt::format("On {}, with frequencies from {}.", model_title(estimate.model),
                     estimate::frequency_source(estimate));
}

std::string loop_summary(const estimate::LoopEstimate& loop) {
  const unsigned copies = loop.code().metadata.copies;
  const estimate::Trips& trips = loop.trips();
  const bool shows_formula = !loop.formula().empty() && loop.function->formulas.function.empty();
  return fmt::format(
      "loop at {}{}: {:.2f} cycles per iteration, bottleneck: {}, {:.{}f} trips ({}){}",
      loop.code().name, copies > 1 ? fmt::format(", {} at a time", copies) : "",
      loop.cycles_per_iteration(), to_string(loop.cost().bottleneck), trips.count,
      trips.count < 10 ? 1 : 0, to_string(trips.source),
      shows_formula ? fmt::format("; {} cycles", loop.formula()) : "");
}

void print_estimate(const Ranking& ranking, std::FILE* out) {
  constexpr std::size_t most_functions = 20;
  const estimate::Estimate& estimate = ranking.estimate;
  fmt::print(out, "{}\n", estimate_basis(estimate));
  if (!estimate.model.note().empty()) fmt::print(out, "{}.\n", estimate.model.note());
  for (const std::string& note : estimate.notes) fmt::print(out, "{}\n", note);
  if (ranking.run) {
    fmt::print(out, "{}\n", run_summary(ranking.run->totals));
    for (const Table& table :
         run_tables(ranking.functions, *ranking.run,
                    ranking.is_narrowed ? ranking.functions.size() : most_functions))
      print_table(table, out);
  }
  // A recording has every function of the C library that ran, and few of them matter.
  if (estimate.is_recorded() && !ranking.is_narrowed) return;
  for (const FunctionEstimate* function : ranking.functions) print_function(*function, out);
}

const char* status_of(const estimate::Change& change) {
  if (!change.before) return "added";
  if (!change.after) return "removed";
  if (!change.is_comparable()) return "not estimated";
  if (change.is_unknown) return "unknown";
  if (change.run_cycles() != 0) return change.run_cycles() > 0 ? "slower" : "faster";
  if (change.cost == 0 && change.frequency == 0) return "unchanged";
  return change.total() > 0 ? "slower" : "faster";
}

std::string diff_basis(const Diff& diff) {
  const std::string old_source = estimate::frequency_source(diff.before);
  if (old_source == estimate::frequency_source(diff.after)) return estimate_basis(diff.after);
  return fmt::format("{} The old frequencies are from {}.", estimate_basis(diff.after), old_source);
}

std::vector<std::string> diff_notes(const Diff& diff) {
  std::set<std::string> notes(diff.before.notes.begin(), diff.before.notes.end());
  notes.insert(diff.after.notes.begin(), diff.after.notes.end());
  return {notes.begin(), notes.end()};
}

void print_diff(const Diff& diff, std::FILE* out) {
  fmt::print(out, "{}\n", diff_basis(diff));
  for (const std::string& note : diff_notes(diff)) fmt::print(out, "{}\n", note);
  if (diff.verdict.run) {
    fmt::print(out, "{}\n", run_change_summary(diff));
    for (const Table& table : run_change_tables(diff)) print_table(table, out);
  }
  print_guessed_changes(diff, out);
}

}  // namespace cyclecast::report
