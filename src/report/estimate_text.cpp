// The results of `estimate` as text.
#include <fmt/format.h>

#include <ranges>

#include "report/callers.h"
#include "report/estimates.h"
#include "report/phrases.h"
#include "report/regions.h"
#include "report/words.h"

namespace cyclecast::report {
namespace {

void print_function(const estimate::FunctionEstimate& function, std::FILE* out) {
  constexpr std::size_t most_listed = 3;
  const flow::Place place = function.code->place();
  fmt::print(out, "\n{}{}: ", function.name,
             place.line == 0 ? "" : fmt::format(" ({})", function.module->name_of(place)));
  if (!function.error.empty()) return fmt::print(out, "no estimate: {}\n", function.error);
  if (!function.formulas.function.empty())
    fmt::print(out, "{} cycles\n  ", function.formulas.function);
  fmt::print(out, "{} cycles per call{}, {} without callees\n", cycles_cell(&function),
             guess_label(function), grouped(function.self_cycles(), 1));
  const auto print_share = [&](double cycles, const std::string& what) {
    if (const double share = percent_of(cycles, function.self_cycles()); share > 0.5)
      fmt::print(out, "  {:3.0f}%  {}\n", std::min(share, 100.0), what);
  };
  const std::vector<estimate::LoopEstimate> loops = function.loops();
  for (const estimate::LoopEstimate& loop : loops | std::views::take(most_listed))
    print_share(loop.cycles(), loop_summary(loop));
  print_share(function.own.sum.memory, "cache and TLB misses");
  print_share(function.own.sum.mispredictions, "mispredicted branches");
  const std::vector<estimate::LineCycles> lines = function.lines();
  for (const estimate::LineCycles& line : lines | std::views::take(most_listed))
    print_share(line.cycles, "line " + function.module->name_of(line.place));
  for (const estimate::Advice& advice : advise(function))
    fmt::print(out, "  {}\n", advice_text(advice));
  print_notes(function.notes, out);
}

}  // namespace

void print_estimate(const Ranking& ranking, std::FILE* out) {
  const estimate::Estimate& estimate = ranking.estimate;
  print_summary(summary_of(ranking), out);
  // A recording has every function of the C library that ran, and few of them matter.
  if (estimate.is_recorded() && !ranking.is_narrowed) return;
  const std::vector<Neighbours> neighbours = neighbours_in(estimate);
  for (const estimate::FunctionEstimate* function : ranking.functions) {
    print_function(*function, out);
    const Table callers = calls_table("Callers of " + function->name,
                                      neighbours[estimate.index_of(*function)].callers);
    if (!callers.rows.empty()) print_table(callers, out);
  }
}

}  // namespace cyclecast::report
