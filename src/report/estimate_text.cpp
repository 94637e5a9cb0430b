#include <fmt/format.h>

#include <filesystem>
#include <ranges>

#include "report/estimates.h"
#include "report/predictions.h"
#include "report/regions.h"

namespace cyclecast::report {
namespace {

using estimate::Function;

constexpr std::size_t most_listed = 3;

std::string place_text(const Function& function, input::Place place) {
  return fmt::format(
      "{}:{}", std::filesystem::path(function.source_file(place)).filename().string(), place.line);
}

void print_function(const Function& function, std::FILE* out) {
  const input::Place place = function.place();
  fmt::print(out, "\n{}{}: ", function.name,
             place.line == 0 ? "" : fmt::format(" ({})", place_text(function, place)));
  if (!function.error.empty()) return fmt::print(out, "no estimate: {}\n", function.error);
  fmt::print(out, "{:.1f} cycles per call, {:.1f} without callees\n", function.cycles,
             function.self_cycles);
  const auto share = [&](double cycles) { return percent_of(cycles, function.self_cycles); };
  const std::vector<const estimate::Loop*> loops = estimate::loops_by_cycles(function);
  for (const estimate::Loop* loop : loops | std::views::take(most_listed))
    fmt::print(out, "  {:3.0f}%  {}\n", share(loop->cycles), loop_summary(function, *loop));
  if (share(function.misprediction_cycles) >= 0.5)
    fmt::print(out, "  {:3.0f}%  mispredicted branches\n", share(function.misprediction_cycles));
  const std::vector<estimate::LineCycles> lines = estimate::cycles_by_line(function);
  for (const estimate::LineCycles& line : lines | std::views::take(most_listed))
    if (share(line.cycles) >= 0.5)
      fmt::print(out, "  {:3.0f}%  line {}\n", share(line.cycles),
                 place_text(function, line.place));
  print_notes(function.notes, out);
}

std::string cycles_cell(const Function* function) {
  return function && function->error.empty() ? fmt::format("{:.1f}", function->cycles) : "-";
}

}  // namespace

double percent_of(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

std::string estimate_basis(const estimate::Estimate& estimate) {
  return fmt::format("On {}, with frequencies from {}.", model_title(estimate.model),
                     estimate::frequency_source(estimate));
}

std::string loop_summary(const Function& function, const estimate::Loop& loop) {
  return fmt::format(
      "loop at {}{}: {:.2f} cycles per iteration, bottleneck: {}, {:.{}f} trips ({})",
      function.name_of(loop),
      loop.place.copies > 1 ? fmt::format(", {} at a time", loop.place.copies) : "",
      function.cycles_per_iteration(loop), to_string(loop.bottleneck), loop.trips,
      loop.trips < 10 ? 1 : 0, to_string(loop.trip_source));
}

void print_estimate(const estimate::Estimate& estimate, Functions functions, std::FILE* out) {
  fmt::print(out, "{}\n", estimate_basis(estimate));
  if (!estimate.model.note().empty()) fmt::print(out, "{}.\n", estimate.model.note());
  for (const Function* function : functions) print_function(*function, out);
}

const char* status_of(const estimate::Change& change) {
  if (!change.before) return "added";
  if (!change.after) return "removed";
  if (!change.is_comparable()) return "not estimated";
  if (change.cost == 0 && change.frequency == 0) return "unchanged";
  return change.total() > 0 ? "slower" : "faster";
}

std::string diff_basis(const Diff& diff) {
  const std::string old_source = estimate::frequency_source(diff.before);
  if (old_source == estimate::frequency_source(diff.after)) return estimate_basis(diff.after);
  return fmt::format("{} The old frequencies are from {}.", estimate_basis(diff.after), old_source);
}

void print_diff(const Diff& diff, std::FILE* out) {
  constexpr const char* row = "{:>12} {:>12} {:>9} {:>9} {:>10}  {}\n";
  const auto percent = [](double share) { return fmt::format("{:+.1f}%", share); };
  fmt::print(out, "{}\n\n", diff_basis(diff));
  fmt::print(out, row, "old cycles", "new cycles", "change", "of cost", "frequency", "function");
  std::size_t unchanged = 0;
  for (const estimate::Change& change : diff.changes) {
    const std::string old = cycles_cell(change.before), now = cycles_cell(change.after);
    const std::string& name = change.function().name;
    if (status_of(change) == std::string_view("unchanged"))
      ++unchanged;
    else if (change.is_comparable())
      fmt::print(out, row, old, now, percent(change.total()), percent(change.cost),
                 percent(change.frequency), name);
    else
      fmt::print(out, row, old, now, "", "", "", fmt::format("{} ({})", name, status_of(change)));
  }
  fmt::print(out, "\n{} of {} functions unchanged.\n", unchanged, diff.changes.size());
}

}  // namespace cyclecast::report
