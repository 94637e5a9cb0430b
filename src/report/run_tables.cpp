#include "report/run_tables.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <ranges>

namespace cyclecast::report {
namespace {

constexpr std::size_t most_loops_and_lines = 10;
/// A smaller share of a loop's cycles is within the error of the guess at its mispredictions.
constexpr double least_percent_mispredicted = 10;

/// An example is "1,234,567".
std::string grouped(double count) {
  std::string digits = fmt::format("{:.0f}", count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string signed_percent(double share) {
  return fmt::format("{:+.1f}%", std::round(10 * share) / 10 + 0.0);
}

std::string name_and_object(const estimate::FunctionEstimate& function) {
  if (function.code->object.empty()) return function.name;
  return fmt::format("{} [{}]", function.name,
                     std::filesystem::path(function.code->object).filename().string());
}

}  // namespace

std::string run_summary(const estimate::Totals& totals) {
  return fmt::format("The run takes {} cycles for {} instructions, if every load hits L1.",
                     grouped(totals.cycles), grouped(totals.instructions));
}

std::vector<Table> run_tables(Functions functions, const estimate::Run& run, std::size_t most) {
  const auto share = [&](double cycles) {
    return fmt::format("{:.1f}%", percent_of(cycles, run.totals.cycles));
  };
  Table ranked{"Functions, without their callees",
               {"share", "cycles", "instructions", "calls", "function"}};
  for (const estimate::FunctionEstimate* function : functions | std::views::take(most))
    if (const estimate::Totals own = estimate::totals_of(function); function->code->calls > 0)
      ranked.rows.push_back({share(own.cycles), grouped(own.cycles), grouped(own.instructions),
                             grouped(function->code->calls), name_and_object(*function)});
  Table loops{"Loops, without their callees and inner loops",
              {"share", "cycles", "iterations", "each", "loop"}};
  for (const estimate::HotLoop& hot : run.loops | std::views::take(most_loops_and_lines)) {
    const estimate::LoopCycles& cost = hot.loop.cost();
    const double mispredicted = percent_of(cost.own.mispredictions, cost.own.total());
    loops.rows.push_back(
        {share(hot.cycles), grouped(hot.cycles), grouped(hot.iterations),
         fmt::format("{:.2f}", hot.cycles / hot.iterations),
         fmt::format("{} in {}, bottleneck: {}{}", hot.loop.code().name, hot.loop.function->name,
                     to_string(cost.own_bottleneck),
                     mispredicted < least_percent_mispredicted
                         ? ""
                         : fmt::format(", {:.0f}% in mispredictions", mispredicted))});
  }
  Table lines{"Lines", {"share", "cycles", "line"}};
  for (const estimate::HotLine& hot : run.lines | std::views::take(most_loops_and_lines))
    lines.rows.push_back(
        {share(hot.cycles), grouped(hot.cycles),
         fmt::format("{} in {}", hot.function->module->name_of(hot.place), hot.function->name)});
  std::vector<Table> tables = {ranked, loops, lines};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

std::string run_change_summary(const Diff& diff) {
  const estimate::RunChange& run = *diff.verdict.run;
  return fmt::format(
      "The cycles change by {}: by {} from the number of executions, and by {} from their cost.",
      signed_percent(run.percent()), signed_percent(run.executions_percent),
      signed_percent(run.percent() - run.executions_percent));
}

std::vector<Table> run_change_tables(const Diff& diff) {
  constexpr std::size_t most_functions = 20;
  constexpr double least_percent = 0.05;
  const estimate::RunChange& run = *diff.verdict.run;
  const Table totals{"Totals",
                     {"old", "new", "change", ""},
                     {{grouped(run.before.cycles), grouped(run.after.cycles),
                       signed_percent(run.percent()), "cycles"},
                      {grouped(run.before.instructions), grouped(run.after.instructions),
                       signed_percent(run.instruction_percent()), "instructions"}}};
  Table functions{
      "Functions, without their callees; changes are in percent of the old total",
      {"old cycles", "new cycles", "change", "executions", "cost", "instructions", "function"}};
  const auto share = [&](double cycles) { return percent_of(cycles, run.before.cycles); };
  for (const estimate::Change& change : diff.changes | std::views::take(most_functions)) {
    if (std::abs(share(change.run_cycles())) < least_percent) break;
    const estimate::Totals old = change.old_totals, now = change.new_totals;
    functions.rows.push_back(
        {grouped(old.cycles), grouped(now.cycles), signed_percent(share(change.run_cycles())),
         signed_percent(share(change.more_executions)),
         signed_percent(share(change.costlier_executions)),
         signed_percent(percent_of(now.instructions - old.instructions, run.before.instructions)),
         change.function().name + (!change.before  ? " (added)"
                                   : !change.after ? " (removed)"
                                                   : "")});
  }
  if (functions.rows.empty()) return {totals};
  return {totals, functions};
}

}  // namespace cyclecast::report
