#include "calibration/linear/variance.h"
#include "cost/linear/load_model.h"
#include "cost/model/cpu_list.h"
#include "cost/model/registry.h"
#include "cyclecast/front_end.h"
#include "report/block_scores.h"
#include "report/html/pages.h"
#include "support/error.h"
#include "train/data_options.h"
#include "train/linear_table.h"
#include "train/subcommands.h"

namespace cyclecast::tools {
namespace {

struct ScoringOptions {
  DataOptions data;
  std::string cpu;
  std::vector<std::string> models;
  std::string html;
  std::size_t worst = 10;
  bool all = false;
  bool without_llvm_mca = false;
  bool json = false;
  TableOptions table;
};

using Models = std::vector<std::shared_ptr<const cost::CostModel>>;

/// The models asked for, or the CPU's best, followed by LLVM's tables for that CPU.
Models models_to_compare(const ScoringOptions& options) {
  Models models;
  for (const std::string& path : options.models) models.push_back(cost::load_model(path));
  if (models.empty())
    models.push_back(std::make_shared<cost::CpuModel>(cost::model_for_cpu(options.cpu)));
  const std::string cpu = options.cpu.empty() ? models.front()->identity.cpu : options.cpu;
  if (models.back()->identity.source != cost::llvm_source)
    models.push_back(std::make_shared<cost::CpuModel>(cost::llvm_model(cpu)));
  return models;
}

void evaluate(const ScoringOptions& options) {
  const Models models = models_to_compare(options);
  training::Examples examples = training::read_data(options.data, models.front()).examples;
  const training::FormVariances variances(examples);
  if (!options.all) examples = training::held_out_part(std::move(examples));
  if (examples.empty()) fail("no block is in the held-out fifth; --all scores every block");
  inform("Scoring {} {}.\n", examples.size(),
         options.all ? "blocks, some of which a model may have been fitted to" : "held-out blocks");

  std::vector<training::Contender> contenders;
  for (const auto& model : models) {
    const std::string name = fmt::format("{} ({})", model->identity.cpu, model->identity.source);
    contenders.push_back(training::evaluate_model(name, *model, examples));
    if (model == models.front() && model->simulates())
      contenders.push_back(training::evaluate_model("its fast model", *model, examples,
                                                    training::Method::fast_model));
  }
  if (!options.without_llvm_mca) {
    const cost::Cpu cpu = cost::find_cpu(models.back()->identity.cpu);
    const bool llvm_knows_it = !cpu.feature_list.empty();
    contenders.push_back(
        training::evaluate_llvm_mca(llvm_knows_it ? cpu.name : std::string(cpu.core), examples));
  }
  if (!options.html.empty())
    report::html::save_block_scores(contenders, examples, variances.counts_by_spread(),
                                    options.html);
  (options.json ? report::print_block_scores_json : report::print_block_scores)(
      contenders, examples, options.worst, stdout);
}

}  // namespace

void add_blocks_evaluate(CLI::App& blocks) {
  const auto options = std::make_shared<ScoringOptions>();
  CLI::App& command =
      *blocks.add_subcommand("evaluate", "Score models and llvm-mca against measured blocks");
  add_data_options(command, options->data);
  command.add_option("--mcpu", options->cpu, "The CPU that was measured (default: this one)")
      ->type_name("CPU");
  command.add_option("--model", options->models, "A model to score; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command.add_flag("--all", options->all, "Score every block, not only the held-out fifth");
  command.add_option("--worst", options->worst,
                     "How many of the worst blocks to list (default: 10)");
  command.add_flag("--no-llvm-mca", options->without_llvm_mca, "Leave llvm-mca out: it is slow");
  command.add_flag("--json", options->json, "Print JSON");
  add_html_option(command, options->html);
  add_table_options(command, options->table);
  command.get_option("DATA")->required(false);
  command.footer(
      "Examples:\n"
      "  cyclecast blocks evaluate timed.csv --mcpu skylake\n"
      "  cyclecast blocks evaluate --table --quick");
  command.callback([options] {
    TableOptions& table = options->table;
    if (options->data.paths.empty() && !table.quick) throw CLI::RequiredError("DATA");
    if (!table.wanted && !table.quick) return evaluate(*options);
    if (options->without_llvm_mca) table.llvm_mca_blocks = 0;
    print_table(table, options->data, options->cpu, options->models, options->json, options->html);
  });
}

}  // namespace cyclecast::tools
