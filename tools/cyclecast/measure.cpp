#include "cyclecast/model_options.h"
#include "cyclecast/source_options.h"
#include "cyclecast/subcommands.h"
#include "program/input/tables/batch.h"
#include "report/measurements.h"
#include "report/predictions.h"
#include "support/error.h"
#include "support/plural.h"
#include "support/progress.h"
#include "x86/host.h"

namespace cyclecast::tools {
namespace {

using report::MeasuredRegion;

constexpr std::size_t rows_per_write = 5000;

struct MeasuringOptions {
  SourceOptions source;
  ModelOptions model;
  timing::Options timing;
  double patience_seconds = 4;
  std::vector<std::string> settings;
  std::string batch;
  bool json = false;
};

/// Measures and predicts regions, and keeps count of those that went wrong.
class Bench {
 public:
  explicit Bench(const MeasuringOptions& options)
      : options_(options.timing), predictor_(chosen_model(options.model)) {
    options_.patience = std::chrono::milliseconds(std::llround(1000 * options.patience_seconds));
    for (const std::string& text : options.settings)
      options_.settings.push_back(timing::parse_setting(text));
    if (timing::store_bypass_is_disabled()) warn("{}", timing::store_bypass_warning);
  }

  const Model& model() const { return predictor_.model(); }

  /// Leaves alone the regions that already have an error.
  void fill_in(std::span<MeasuredRegion> regions) {
    std::vector<Bytes> blocks;
    for (const MeasuredRegion& measured : regions) blocks.push_back(measured.region.bytes);
    Progress progress("Measuring", blocks.size());
    timing::Options options = options_;
    options.progress = [&](std::size_t steps) { progress.advance(steps); };
    if (options.random_values) *options.random_values += total;
    std::vector<timing::Measurement> results = timing::measure(blocks, options);

    for (std::size_t index = 0; index < regions.size(); ++index) {
      auto& [region, measurement, predicted] = regions[index];
      if (measurement.error.empty()) measurement = std::move(results[index]);
      if (const auto prediction = predictor_.predict(region.bytes)) predicted = prediction->cycles;
      ++total;
      failed += !measurement.error.empty();
      noisy_ += measurement.error.empty() && !measurement.calm;
      disputed_ += measurement.calm && !measurement.clean;
    }
  }

  /// Throws Failure if a block had no measurement.
  void conclude(const std::string& input_name) const {
    std::fflush(stdout);
    if (noisy_ > 0)
      warn(
          "the machine is noisy: no clean reading for {} of {} blocks, whose figures may be too "
          "high; stop other work, or try a larger --patience",
          noisy_, total);
    if (disputed_ > 0)
      warn(
          "the processes disagree on {} of {} blocks, which are not clean; such a block's time "
          "often depends on where its data lies",
          disputed_, total);
    if (failed > 0) fail("{}: {} of {} blocks could not be measured", input_name, failed, total);
  }

  std::size_t total = 0;
  std::size_t failed = 0;

 private:
  timing::Options options_;
  Predictor predictor_;
  std::size_t noisy_ = 0;
  std::size_t disputed_ = 0;
};

void measure_batch(const MeasuringOptions& options) {
  Bench bench(options);
  input::TableReader table(options.batch);
  std::vector<MeasuredRegion> waiting;
  const auto write_waiting = [&] {
    const bool first = bench.total == 0;
    bench.fill_in(waiting);
    if (first && !waiting.empty()) std::fputs(report::measured_csv_header, stdout);
    report::print_csv_rows(waiting, stdout);
    std::fflush(stdout);
    waiting.clear();
  };
  for (input::TableChunk chunk; table.next(chunk);) {
    for (input::BatchRows rows(chunk); const input::BatchRow* row = rows.next();) {
      waiting.push_back({{.name = std::string(row->hex),
                          .bytes = row->error.empty() ? row->bytes : Bytes(),
                          .source_line = static_cast<unsigned>(row->line)},
                         {.error = row->error}});
      if (waiting.size() == rows_per_write) write_waiting();
    }
  }
  write_waiting();
  if (bench.total == 0) fail("{}: there are no blocks", table.name());
  inform("{} measured on {}, and predicted for {}\n", pluralize(bench.total, "block"),
         x86::host().name, report::model_title(bench.model()));
  bench.conclude(table.name());
}

void measure_regions(const MeasuringOptions& options) {
  Bench bench(options);
  std::vector<MeasuredRegion> regions;
  for (flow::Region& region : read_regions(options.source)) regions.push_back({std::move(region)});
  bench.fill_in(regions);
  if (bench.failed == 1 && bench.total == 1)
    fail("{}: {}", options.source.name(), regions.front().measurement.error);
  if (options.json)
    report::print_json(regions, bench.model(), stdout);
  else
    report::print_text(regions, bench.model(), stdout);
  bench.conclude(options.source.name());
}

}  // namespace

void add_measure(CLI::App& app, const std::vector<std::string>& assembler_flags) {
  const auto options = std::make_shared<MeasuringOptions>();
  CLI::App& command = *app.add_subcommand("measure", "Time code on this CPU");
  options->source.assembler_flags = assembler_flags;
  add_source_options(command, options->source);
  command.add_flag("--json", options->json, "Print JSON");
  const CLI::Option& batch = add_batch_option(command, options->batch);
  command
      .add_option("--set", options->settings,
                  "Set a register (rcx=64), or a pointer's offset in its cache line (rdi=+48)")
      ->type_name("REGISTER=VALUE")
      ->allow_extra_args(false);
  command.add_option("--processes", options->timing.processes, "Processes that time each block")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  command.add_option("--rounds", options->timing.rounds, "Timings in each process")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  command
      .add_option("--patience", options->patience_seconds, "Seconds to wait for a noisy machine")
      ->check(CLI::Range(0.0, 86400.0))
      ->capture_default_str();
  command
      .add_option("--random-values", options->timing.random_values,
                  "Start from random register values, and keep denormals")
      ->type_name("SEED");
  add_model_options(command, options->model);
  command.footer(
      "The code always runs on this CPU: --mcpu and --model choose the prediction beside it.\n\n"
      "Examples:\n"
      "  cyclecast measure --hex 480fafc9\n"
      "  cyclecast measure --hex f3a4 --set rcx=64 --set rdi=+48\n"
      "  cyclecast measure a.out --symbol dot_product --json\n"
      "  cyclecast measure --batch blocks.csv > measured.csv");
  command.callback([options, &batch] {
    batch.count() > 0 ? measure_batch(*options) : measure_regions(*options);
  });
}

}  // namespace cyclecast::tools
