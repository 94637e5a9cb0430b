// The tables of `branches evaluate`, as text, JSON and CSV.
#include <fmt/format.h>

#include <cmath>

#include "report/branches/branches.h"
#include "report/csv.h"
#include "support/plural.h"
#include "support/stored_file.h"

namespace cyclecast::report {

using namespace branches;

namespace {

struct MetricNames {
  const char* key;
  const char* title;
  int decimals;
};
constexpr MetricNames metrics[metric_count] = {
    {"per_branch", "Miss rate per branch, %", 1},
    {"weighted", "Miss rate weighted by executions, %", 1},
    {"hard", "Miss rate on hard branches, %", 1},
    {"brier", "Brier score", 3}};

struct Summary {
  const char* key;
  const char* title;
  Scores Column::* scores;
};
constexpr Summary summaries[] = {{"mean", "macro average", &Column::mean},
                                 {"standard_error", "standard error", &Column::standard_error},
                                 {"mean_by_size", "average by size", &Column::mean_by_size}};

std::string number(double value, int decimals, const char* if_none) {
  return std::isnan(value) ? if_none : fmt::format("{:.{}f}", value, decimals);
}

void print_metric(const Study& study, int metric, std::size_t width) {
  const auto print_row = [&](std::string_view label, const auto& cell_of) {
    fmt::print("{:<{}}", label, width);
    for (const Column& column : study.columns)
      fmt::print("{:>{}}", cell_of(column), std::max<std::size_t>(column.name.size(), 6) + 2);
    fmt::print("\n");
  };
  const auto cell = [&](const Scores& scores) {
    return number(scores[metric], metrics[metric].decimals, "-");
  };
  fmt::print("\n{}\n", metrics[metric].title);
  print_row("program", [](const Column& column) { return column.name; });
  for (std::size_t i = 0; i < study.table.programs.size(); ++i)
    print_row(study.table.programs[i].name,
              [&](const Column& column) { return cell(column.programs[i]); });
  for (const Summary& summary : summaries)
    print_row(summary.title, [&](const Column& column) { return cell(column.*summary.scores); });
}

Json json_of(const Scores& scores) {
  Json json;
  for (int metric = 0; metric < metric_count; ++metric) json[metrics[metric].key] = scores[metric];
  return json;
}

}  // namespace

void print_text(const Study& study) {
  const BranchTable& table = study.table;
  const std::vector<std::size_t> sizes = program_sizes(table);
  std::size_t width = 16;
  for (const Program& program : table.programs) width = std::max(width, program.name.size());
  constexpr const char* row = "{1:<{0}}{2:>10}{3:>14}{4:>10}{5:>10}{6:>8}\n";
  fmt::print(row, width, "program", "language", "instructions", "branches", "executed", "inputs");
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Program& program = table.programs[i];
    fmt::print(row, width, program.name, program.language, program.instructions, program.branches,
               sizes[i], program.inputs);
  }
  if (const auto ranked = ranking(study); !ranked.empty()) {
    fmt::print("\nMost important features, % of all gain\n");
    for (const auto& [name, share] : std::span(ranked).first(std::min(ranked.size(), 15UL)))
      fmt::print("{:>5.1f}  {}\n", share, name);
  }
  for (int metric = 0; metric < metric_count; ++metric) print_metric(study, metric, width);

  fmt::print("\nMacro averages over {} with {} executed branches, features: {}\n",
             pluralize(sizes.size(), "program"), branch_count(table), study.feature_set);
  fmt::print("{:<14}{:>11}{:>10}{:>7}{:>7}  protocol\n", "", "per branch", "weighted", "hard",
             "Brier");
  for (const Column& column : study.columns)
    fmt::print("{:<14}{:>11.1f}{:>10.1f}{:>7}{:>7.3f}  {}\n", column.name, column.mean[per_branch],
               column.mean[weighted], number(column.mean[hard], 1, "-"), column.mean[brier],
               column.protocol);
  if (!study.weighs_own_model) return;
  const OwnModel own = own_model(study);
  fmt::print(
      "\nA model of your own would {}: the built-in one misses {:.1f}% of executions, and the best "
      "possible {:.1f}%.\n",
      own.would_pay() ? "probably pay" : "not pay", own.built_in_misses, own.fewest_misses);
}

void print_json(const Study& study) {
  Json json = {{"features", study.feature_set}, {"branches", branch_count(study.table)}};
  for (const Column& column : study.columns) {
    Json& predictor = json["predictors"][column.name] = {{"protocol", column.protocol}};
    for (const Summary& summary : summaries)
      predictor[summary.key] = json_of(column.*summary.scores);
  }
  const std::vector<std::size_t> sizes = program_sizes(study.table);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Program& program = study.table.programs[i];
    Json entry = {{"name", program.name},         {"family", program.family},
                  {"language", program.language}, {"instructions", program.instructions},
                  {"branches", program.branches}, {"executed", sizes[i]},
                  {"inputs", program.inputs}};
    for (const Column& column : study.columns)
      entry["scores"][column.name] = json_of(column.programs[i]);
    json["programs"].push_back(std::move(entry));
  }
  if (study.weighs_own_model) json["own_model_would_pay"] = own_model(study).would_pay();
  json["importance"] = Json::array();
  for (const auto& [name, share] : ranking(study))
    json["importance"].push_back({{"feature", name}, {"gain", share}});
  fmt::print("{}\n", json_text(json, 1));
}

void print_csv(const Study& study) {
  fmt::print("program,predictor,per_branch,weighted,hard,brier\n");
  const auto print_row = [](std::string_view label, const Column& column, const Scores& scores) {
    std::string row;
    append_text_cell(row, label);
    row += ',' + column.name;
    for (const double value : scores) row += ',' + number(value, 4, "");
    fmt::print("{}\n", row);
  };
  for (std::size_t i = 0; i < study.table.programs.size(); ++i)
    for (const Column& column : study.columns)
      print_row(study.table.programs[i].name, column, column.programs[i]);
  for (const Summary& summary : summaries)
    for (const Column& column : study.columns)
      print_row(summary.title, column, column.*summary.scores);
}

}  // namespace cyclecast::report
