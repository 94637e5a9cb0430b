// `predict`: read the input, find its regions, analyse them, and report.
#include <unistd.h>

#include <future>

#include "cyclecast/front_end.h"
#include "cyclecast/model_options.h"
#include "cyclecast/source_options.h"
#include "cyclecast/subcommands.h"
#include "report/batch_csv.h"
#include "report/comparison.h"
#include "report/html/pages.h"
#include "support/error.h"
#include "support/plural.h"

namespace cyclecast::tools {
namespace {

struct PredictOptions {
  SourceOptions source;
  ModelOptions model;
  std::string batch;
  std::string html;
  unsigned jobs = 1;
  float load_latency = 0;
  bool explain = false;
  ExplainOptions explanation;
  bool json = false;
  bool fast = false;
  bool precise = false;
};

Model adjusted(const Model& model, const PredictOptions& options) {
  if (options.load_latency == 0) return model;
  const Result<Model, std::string> slower = model.with_load_latency(options.load_latency);
  if (!slower) fail("--load-latency: {}", slower.error());
  return *slower;
}

void predict_batch(const PredictOptions& options) {
  const Model model = adjusted(chosen_model(options.model), options);
  input::TableReader table(options.batch);
  const estimate::BatchTotals totals = estimate::predict_batch(
      table, model, options.jobs, options.precise, report::batch_csv(stdout));
  if (totals.rows == 0) fail("{}: there are no blocks", table.name());
  std::fflush(stdout);
  inform("{} on {}, from the {}\n", pluralize(totals.rows, "block"), report::model_title(model),
         report::method_name(options.precise && model.simulates()));
  if (!model.note().empty()) warn("{}", model.note());
  if (totals.placeholder_rows > 0)
    warn("{} of them have an instruction whose cost is only a placeholder",
         totals.placeholder_rows);
  if (totals.bad_rows > 0)
    fail("{}: {} of {} rows have no prediction; the error column says why", table.name(),
         totals.bad_rows, totals.rows);
}

/// Takes regions a part at a time, so that a large library needs little memory.
class RegionRun {
 public:
  RegionRun(const PredictOptions& options, const std::vector<Model>& models)
      : options_(options),
        analyser_(models, !options.fast),
        part_{.models = models,
              .shows_explanations = options.explain,
              .loads_hit = options.load_latency == 0} {
    if (options.explain || options.explanation.timeline) explain_ = options.explanation;
  }

  void take(const flow::CodeFile& file, flow::RegionFinder& finder, bool is_last) {
    // On a terminal the parts are large and take turns, so that results seldom run into the
    // progress bar. Elsewhere the next part is found while this one is predicted.
    const bool on_terminal = isatty(STDOUT_FILENO);
    const std::size_t part_size = on_terminal ? 200'000 : 20'000;
    const std::launch policy =
        on_terminal ? std::launch::deferred : std::launch::async | std::launch::deferred;
    const SourceOptions& source = options_.source;
    const bool is_whole_binary = finder.is_whole_binary();
    part_.profile_unit = file.profile_unit;
    part_.profile_events = file.profile_events;
    const auto find_part = [&] {
      return source.top > 0 ? analyser_.top(finder, source.top) : finder.next(part_size);
    };
    std::future<std::vector<flow::Region>> next_part;
    if (!finder.done()) next_part = std::async(std::launch::deferred, find_part);
    while (next_part.valid()) {
      std::vector<flow::Region> regions = next_part.get();
      if (!finder.done()) next_part = std::async(policy, find_part);
      for (flow::Region& region : regions) {
        if (source.paths.size() > 1) region.input = file.name;
        if (!options_.html.empty() && on_page_.size() < report::html::most_sections)
          on_page_.push_back(region);
      }
      total_ += regions.size();
      auto predicted = analyser_.analyse(std::move(regions), explain_);
      const std::size_t failures = estimate::count_failures(predicted);
      failures_ += failures;
      // A library holds code for other CPUs too, and chooses among it when it runs.
      is_failed_ |= failures > 0 && !is_whole_binary;
      std::ranges::move(predicted, std::back_inserter(part_.regions));
      part_.is_last = is_last && !next_part.valid();
      // Nothing is printed until there is a prediction, since with none the run ends in one error.
      if (failures_ < answers()) report_part();
    }
    if (is_last) conclude(source.paths.size() > 1 ? source.name() : file.name);
  }

 private:
  std::size_t answers() const { return total_ * part_.models.size(); }

  void report_part() {
    if (part_.is_last && !options_.html.empty())
      report::html::save_predictions(
          {part_.models, analyser_.analyse(on_page_, options_.explanation)}, total_, options_.html);
    options_.json ? report::print_json(part_, stdout) : print_text();
    part_.regions.clear();
    part_.is_first = false;
  }

  void print_text() {
    const SourceOptions& source = options_.source;
    const bool has_several_symbols =
        source.symbols.size() > 1 ||
        (source.symbols.size() == 1 &&
         source.symbols.front().find_first_of("*?[") != std::string::npos);
    const bool is_table_alone = part_.models.size() > 1 && !explain_;
    if (part_.models.size() > 1 || source.paths.size() > 1 || has_several_symbols)
      comparison_.add(part_, is_table_alone);
    if (!is_table_alone) report::print_text(part_, stdout);
    if (!part_.is_last) return;
    report::print_footnotes(part_, stdout);
    comparison_.print(part_.models, stdout);
    constexpr std::size_t many_regions = 40;
    if (total_ > many_regions && source.top == 0)
      report::print_how_to_narrow(total_, !part_.profile_unit.empty(), stdout);
  }

  void conclude(const std::string& input) const {
    if (failures_ == 0) return;
    if (failures_ == answers()) {
      const auto& [region, answers] = part_.regions.front();
      fail("{}: {}{}", region.input.empty() ? input : region.input,
           region.name == "block" ? "" : region.name + ": ", answers.front().error);
    }
    const std::string summary =
        fmt::format("{}: {} of {} predictions could not be made", input, failures_, answers());
    if (is_failed_) throw Failure(summary);
    std::fflush(stdout);
    warn("{}", summary);
  }

  const PredictOptions& options_;
  std::optional<ExplainOptions> explain_;
  estimate::RegionAnalyser analyser_;
  report::Predictions part_;
  report::Comparison comparison_;
  std::vector<flow::Region> on_page_;
  std::size_t total_ = 0;
  std::size_t failures_ = 0;
  bool is_failed_ = false;
};

void predict_regions(const PredictOptions& options) {
  std::vector<Model> models = chosen_models(options.model);
  for (Model& model : models) model = adjusted(model, options);
  RegionRun run(options, models);
  SourceOptions source = options.source;
  source.lists_lines = options.explain || !options.html.empty();
  for_each_selection(source, models, std::bind_front(&RegionRun::take, &run));
}

}  // namespace

void add_predict(CLI::App& app, const std::vector<std::string>& assembler_flags) {
  const auto options = std::make_shared<PredictOptions>();
  CLI::App& command = *app.add_subcommand("predict", "Predict the cycles per iteration of code");
  options->source.assembler_flags = assembler_flags;
  add_source_options(command, options->source);
  command.add_flag("--explain", options->explain,
                   "Show every bound, each instruction's cost and the critical chain");
  CLI::Option* timeline = command.add_flag("--timeline", options->explanation.timeline,
                                           "Show a few iterations cycle by cycle");
  command.add_option("--iterations", options->explanation.iterations, "Iterations in the timeline")
      ->check(CLI::Range(1, 1000))
      ->type_name("N")
      ->needs(timeline);
  command.add_flag("--json", options->json, "Print JSON");
  const CLI::Option& batch = add_batch_option(command, options->batch);
  add_html_option(command, options->html)->excludes("--batch");
  command.add_flag("--fast", options->fast, "Use the fast model instead of the simulator")
      ->excludes("--explain", "--timeline", "--html");
  command.add_flag("--precise", options->precise, "Simulate each row of --batch")
      ->needs("--batch")
      ->excludes("--fast");
  command.add_option("-j,--jobs", options->jobs, "Threads for --batch (default: 1)")
      ->check(CLI::Range(1, 256));
  command
      .add_option("--load-latency", options->load_latency,
                  "Assume that loads take N cycles, as from L2 or memory")
      ->check(CLI::Range(1, 10'000))
      ->type_name("N");
  add_model_options(command, options->model);
  command.footer(
      "Examples:\n"
      "  cyclecast predict examples/dot-product.s --explain\n"
      "  cyclecast predict idct.asm -- -I include -D PIC\n"
      "  cyclecast predict --hex 480fafc9 --mcpu skylake,znver3\n"
      "  cyclecast predict ./program --profile perf.data --top 5\n"
      "  cyclecast predict --batch blocks.csv --jobs 2 > cycles.csv");
  command.callback([options, &batch] {
    batch.count() > 0 ? predict_batch(*options) : predict_regions(*options);
  });
}

}  // namespace cyclecast::tools
