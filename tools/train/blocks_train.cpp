#include <fmt/format.h>

#include "calibration/blocks/fit.h"
#include "cost/model/model_file.h"
#include "cost/model/registry.h"
#include "cyclecast/output_check.h"
#include "report/block_scores.h"
#include "support/error.h"
#include "support/files.h"
#include "train/data_options.h"
#include "train/linear_train.h"
#include "train/subcommands.h"

namespace cyclecast::tools {
namespace {

struct FittingOptions {
  DataOptions data;
  std::string kind = "bounds";
  std::string cpu;
  std::string output;
  training::FitOptions fit;
  LinearTrainOptions linear;
};

void train_bounds(const FittingOptions& options) {
  const auto start = std::make_shared<cost::CpuModel>(cost::unfitted_model(options.cpu));
  const training::DataSet data = training::read_data(options.data, start);
  const training::Examples fitted = training::fitted_part(data.examples);
  const training::Examples held_out = training::held_out_part(data.examples);
  if (fitted.empty()) fail("every block is in the held-out fifth, so there is nothing to fit");

  cost::CpuModel model = training::fit(*start, fitted, options.fit);
  model.identity = {start->identity.cpu, fmt::format("fitted to {} blocks", fitted.size())};
  write_file_atomically(options.output,
                        cost::cpu_model_text(model, {{"by", "cyclecast blocks train"},
                                                     {"from", start->identity.source},
                                                     {"data", data.description}}));
  fmt::print("Wrote {}: {}, {}.\n", options.output, model.identity.cpu, model.identity.source);
  if (held_out.empty()) return;
  fmt::print("On the blocks that were held out:\n");
  const std::array contenders = {training::evaluate_model("fitted", model, held_out),
                                 training::evaluate_model("before fitting", *start, held_out)};
  report::print_block_scores(contenders, held_out, 0, stdout);
}

}  // namespace

void add_blocks_train(CLI::App& blocks) {
  const auto options = std::make_shared<FittingOptions>();
  CLI::App& command = *blocks.add_subcommand("train", "Fit a model to measured blocks");
  add_data_options(command, options->data);
  command.add_option("--kind", options->kind, "The kind of model (default: bounds, the main one)")
      ->check(CLI::IsMember(kind_names("bounds")));
  command.add_option("--mcpu", options->cpu, "The CPU that was measured (default: this one)")
      ->type_name("CPU");
  command.add_option("--sweeps", options->fit.sweeps, "Limit on passes over the core's parameters")
      ->check(CLI::Range(0, 100));
  command.add_option("-o,--output", options->output, "Where to write the model")
      ->required()
      ->check(output_of_kind(block_model_kind()))
      ->type_name("FILE");
  add_linear_options(command, options->linear);
  command.footer(
      "Examples:\n"
      "  cyclecast blocks train timed.csv --mcpu skylake --output skylake.model\n"
      "  cyclecast blocks train timed.csv --kind static --weights relative --output static.json");
  command.callback([options, &command] {
    check_linear_options(command, options->kind);
    if (options->kind == "bounds") return train_bounds(*options);
    train_linear(options->kind, options->linear, options->data, options->cpu, options->output);
  });
}

}  // namespace cyclecast::tools
