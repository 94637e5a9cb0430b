#include "report/linear_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/stored_file.h"

namespace cyclecast::report {
namespace {

constexpr std::string_view row_format =
    "| {:<35} | {:>8} | {:>14} | {:>14} | {:>14} | {:>14} | {:>5} | {:>7} | {:>10} |\n";

std::string errors_cell(const training::Scores& scores) {
  return scores.blocks == 0 ? ""
                            : fmt::format("{:.2f} / {:5.1f}%", scores.rms, 100 * scores.mean_error);
}

/// Those of the slowest solve.
std::string iterations_cell(std::span<const learn::Convergence> solves) {
  if (solves.empty()) return "";
  const bool converged = std::ranges::all_of(solves, &learn::Convergence::converged);
  return fmt::format("{}{}",
                     std::ranges::max(solves, {}, &learn::Convergence::iterations).iterations,
                     converged ? "" : ", cut");
}

Json scores_json(const training::Scores& scores) {
  if (scores.blocks == 0) return nullptr;
  return {{"blocks", scores.blocks},
          {"rms", scores.rms},
          {"mean_error", scores.mean_error},
          {"tau", scores.tau}};
}

}  // namespace

void print_table_heading(const training::TableRow& first, std::FILE* out) {
  fmt::print(
      out,
      "{} training blocks and {} test blocks, of which {} have one line and {} low variance.\n"
      "Each error is the RMS in cycles / the mean relative error. Tau is on the test set.\n\n",
      first.training.blocks, first.test.blocks, first.one_line.blocks, first.low_variance.blocks);
  fmt::print(out, row_format, "model", "features", "training", "test", "one line", "low variance",
             "tau", "ns", "iterations");
  fmt::print(out, row_format, "---", "--:", "--:", "--:", "--:", "--:", "--:", "--:", "--:");
}

void print_table_row(const training::TableRow& row, std::FILE* out) {
  fmt::print(out, row_format, row.name, row.features ? std::to_string(*row.features) : "",
             errors_cell(row.training), errors_cell(row.test), errors_cell(row.one_line),
             errors_cell(row.low_variance), fmt::format("{:.3f}", row.test.tau),
             row.nanoseconds ? fmt::format("{:.0f}", *row.nanoseconds) : "",
             iterations_cell(row.solves));
  std::fflush(out);
}

void print_table_json(std::span<const training::TableRow> rows, std::FILE* out) {
  Json models = Json::array();
  for (const training::TableRow& row : rows)
    models.push_back(
        {{"name", row.name},
         {"features", row.features ? Json(*row.features) : Json()},
         {"training", scores_json(row.training)},
         {"test", scores_json(row.test)},
         {"one_line", scores_json(row.one_line)},
         {"low_variance", scores_json(row.low_variance)},
         {"nanoseconds", row.nanoseconds ? Json(*row.nanoseconds) : Json()},
         {"converged", std::ranges::all_of(row.solves, &learn::Convergence::converged)}});
  fmt::print(out, "{}\n", json_text(Json{{"models", models}}, 1));
}

void print_convergence(std::span<const learn::Convergence> solves, std::FILE* out) {
  for (const auto& [rows, unknowns, iterations, residual, converged] : solves)
    fmt::print(out, "{} coefficients from {} blocks: {} after {} iterations, residual {:.1e}\n",
               unknowns, rows, converged ? "converged" : "NOT converged", iterations, residual);
}

}  // namespace cyclecast::report
