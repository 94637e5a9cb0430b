#include "train/linear_table.h"

#include "calibration/sequences/sequence_set.h"
#include "cost/linear/load_model.h"
#include "cost/model/cpu_list.h"
#include "cost/model/registry.h"
#include "report/html/pages.h"
#include "report/linear_table.h"
#include "support/error.h"
#include "x86/host.h"

namespace cyclecast::tools {
namespace {

constexpr std::size_t quick_count = 16 * training::quick_rows_per_length;
/// The table itself needs the rest of two minutes.
constexpr std::chrono::seconds quick_timing{45};

training::Examples time_quick_set(const cost::Cpu& cpu) {
  if (cpu.canonical_name != cost::find_cpu("native").canonical_name)
    throw UsageFailure(fmt::format("only this CPU can be measured; for {} give DATA", cpu.name));
  inform("Timing up to {} random sequences, for at most {} seconds.\n", quick_count,
         quick_timing.count());
  training::Examples examples =
      training::labelled_sequences({.count = quick_count,
                                    .features = x86::host().features,
                                    .labels = training::Labels::measure,
                                    .random_values = true,
                                    .patience = quick_timing / 2},
                                   std::chrono::steady_clock::now() + quick_timing);
  inform("The table is based on {} labels.\n", examples.size());
  return examples;
}

void save_page(std::span<const training::TableRow> rows, const training::Table& table,
               training::ExampleSpan examples, const std::string& path) {
  std::vector<training::Contender> contenders;
  for (const training::TableRow& row : rows)
    if (row.nanoseconds)
      contenders.push_back({row.name, row.predicted, *row.nanoseconds, row.test});
  const training::ExampleSpan tests = examples.subspan(table.training_set().size());
  if (tests.empty()) fail("no block is in the test set, so there is no page to write");
  report::html::save_block_scores(contenders, tests, table.variances().counts_by_spread(), path);
}

}  // namespace

void add_table_options(CLI::App& command, TableOptions& options) {
  command.option_defaults()->group("The table of linear models");
  command.add_flag("--table", options.wanted,
                   "Train every linear model on 70% of DATA, and score it");
  command.add_flag(
      "--quick", options.quick,
      fmt::format("The table on {} blocks of DATA or, without DATA, freshly timed ones",
                  quick_count));
  command.add_option("--seed", options.seed, "Of the 70/30 split");
  command
      .add_option("--llvm-mca-blocks", options.llvm_mca_blocks,
                  "Number of test blocks for llvm-mca's row")
      ->capture_default_str();
}

void print_table(const TableOptions& options, const DataOptions& data, const std::string& cpu,
                 const std::vector<std::string>& models, bool json, const std::string& html) {
  const auto main_model = std::make_shared<cost::CpuModel>(cost::model_for_cpu(cpu));
  std::vector<std::shared_ptr<const cost::CostModel>> others;
  others.reserve(models.size());
  for (const std::string& path : models) others.push_back(cost::load_model(path));
  const cost::Cpu measured_cpu = cost::find_cpu(cpu);

  training::Examples examples = data.paths.empty() ? time_quick_set(measured_cpu)
                                                   : training::read_data(data, main_model).examples;
  if (options.quick && examples.size() > quick_count) examples.resize(quick_count);
  const training::Table table(examples, training::split_70_30(examples, options.seed));
  if (table.variances().empty())
    warn(
        "the data has too few one-instruction programs, so the rows that need variances are left "
        "out");
  else if (!json)
    fmt::print("{}\n", table.variances().histogram({&training::default_variance_threshold, 1}));

  std::vector<training::TableRow> rows;
  const auto take = [&](training::TableRow row) {
    if (!json && rows.empty()) report::print_table_heading(row, stdout);
    if (!json) report::print_table_row(row, stdout);
    rows.push_back(std::move(row));
  };
  table.add_cheap_models(take);
  take(table.row_of("main model", *main_model));
  for (std::size_t index = 0; index < others.size(); ++index)
    take(table.row_of(models[index], *others[index]));
  if (options.llvm_mca_blocks > 0)
    take(table.llvm_mca_row(
        measured_cpu.feature_list.empty() ? std::string(measured_cpu.core) : measured_cpu.name,
        options.llvm_mca_blocks));
  if (!html.empty()) save_page(rows, table, examples, html);
  if (json)
    report::print_table_json(rows, stdout);
  else
    fmt::print("\nThe main model is that of {} ({}).\n", main_model->identity.cpu,
               main_model->identity.source);
}

}  // namespace cyclecast::tools
