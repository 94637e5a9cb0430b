// `branches train` and `branches evaluate`.
#include <set>
#include <thread>

#include "cyclecast/front_end.h"
#include "support/error.h"
#include "support/files.h"
#include "train/branches_options.h"
#include "train/subcommands.h"
#include "training/branches/sources.h"
#include "training/branches/study.h"

namespace cyclecast::tools {
namespace {

using namespace branches;

struct LearningOptions {
  std::vector<std::string> paths;
  std::string features = "full";
  std::string kind = "boosted";
  std::vector<std::string> parameters;
  int steps = 0;
  std::vector<std::string> excluded;
  std::string output;
  std::string model;
  std::string html;
  unsigned folds = 5;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  bool leave_one_out = false;
  bool json = false;
  bool csv = false;
};

Learner learner_of(const LearningOptions& options, const std::string& kind) {
  Learner learner{.kind = kind};
  for (const std::string& parameter : options.parameters) {
    const std::size_t equals = parameter.find('=');
    const std::string name = parameter.substr(0, equals);
    if (equals == std::string::npos || name == "rounds" || name == "objective")
      throw UsageFailure("--parameter takes NAME=VALUE, and neither rounds nor objective");
    learner.parameters[name] = parameter.substr(equals + 1);
  }
  if (options.steps > 0 && kind == "boosted")
    learner.parameters["rounds"] = std::to_string(options.steps);
  return learner;
}

BranchTable executed_branches(const LearningOptions& options,
                              std::span<const std::string> features) {
  BranchTable table = read_sources(
      options.paths.empty() ? std::vector{committed_table()} : options.paths, features);
  drop_unexecuted(table);
  const std::vector<std::size_t> sizes = program_sizes(table);
  if (table.records.empty())
    fail("no branch was executed; run the program that was built with `cyclecast flags --collect`");
  for (std::size_t i = 0; i < sizes.size(); ++i)
    if (sizes[i] == 0) warn("{}: none of its branches was executed", table.programs[i].name);
  return table;
}

std::vector<bool> programs_to_train_on(const BranchTable& table,
                                       const std::vector<std::string>& excluded) {
  std::vector<bool> chosen(table.programs.size(), true);
  for (const std::string& name : excluded) {
    const auto named = std::ranges::find_if(table.programs, [&](const Program& program) {
      return program.name == name || program.family == name;
    });
    if (named == table.programs.end()) fail("--exclude: no program or family is called '{}'", name);
    for (std::size_t i = 0; i < chosen.size(); ++i)
      if (table.programs[i].family == named->family) chosen[i] = false;
  }
  return chosen;
}

void train_model(const LearningOptions& options) {
  const Learner learner = learner_of(options, options.kind);
  const BranchTable table = executed_branches(options, feature_set(options.features));
  const TrainedModel model =
      train(table, programs_to_train_on(table, options.excluded), learner, true);
  write_file_atomically(options.output, model_file(model, table));
  fmt::print(stderr, "Trained on {} branches of {} program{}.\n", model.branches, model.programs,
             model.programs == 1 ? "" : "s");
}

void add_held_out_columns(const LearningOptions& options, Study& study) {
  const std::vector<unsigned> folds = assign_folds(
      study.table, options.leave_one_out ? study.table.programs.size() : options.folds);
  const std::string protocol = options.leave_one_out
                                   ? "each family left out in turn"
                                   : fmt::format("{} folds by family", std::ranges::max(folds) + 1);
  for (const std::string& kind :
       options.kind == "all" ? learner_kinds() : std::vector{options.kind}) {
    HeldOut held_out = cross_validate(study.table, folds, learner_of(options, kind), options.jobs);
    study.columns.push_back(score(study.table, held_out.predictions, kind, protocol));
    if (!held_out.gains.empty()) study.gains = std::move(held_out.gains);
  }
}

void evaluate(const LearningOptions& options) {
  const std::optional stored =
      options.model.empty() ? std::optional<StoredModel>() : load_model(options.model);
  const BranchTable table =
      executed_branches(options, stored ? stored->features : feature_set(options.features));
  Study study{.table = table, .feature_set = stored ? "the model's" : options.features};
  if (!stored)
    add_held_out_columns(options, study);
  else
    study.columns = {score(table, predict_all(table, stored->predictor), "model",
                           "as trained; held out only if it never saw these programs")};
  std::ranges::move(baselines(table), std::back_inserter(study.columns));
  if (!options.html.empty()) save_page(study, options.html);
  if (options.json)
    print_json(study);
  else if (options.csv)
    print_csv(study);
  else
    print_text(study);
}

void add_learner_options(CLI::App& command, LearningOptions& options,
                         const std::vector<std::string>& kinds) {
  command.add_option("DIR", options.paths, "Collected folders or tables (default: the corpus's)");
  command.add_option("--kind", options.kind, "The learner (default: boosted)")
      ->check(CLI::IsMember(kinds));
  add_feature_set_option(command, options.features);
  command.add_option("--steps", options.steps, "Rounds of boosting")->check(CLI::Range(1, 100000));
  command.add_option("--parameter", options.parameters, "A parameter of the learner")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

}  // namespace

void add_branches_train(CLI::App& group) {
  const auto options = std::make_shared<LearningOptions>();
  CLI::App& command = *group.add_subcommand("train", "Train a model on counted branches");
  add_learner_options(command, *options, learner_kinds());
  command.add_option("--exclude", options->excluded, "Leave out this program's family")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options->output, "The model to write")
      ->type_name("FILE")
      ->required();
  command.footer("Example: cyclecast branches train counts/ --output our.model");
  command.callback([options] { train_model(*options); });
}

void add_branches_evaluate(CLI::App& group) {
  const auto options = std::make_shared<LearningOptions>();
  CLI::App& command = *group.add_subcommand(
      "evaluate", "Compare a learner with LLVM on programs that it never saw");
  std::vector<std::string> kinds = learner_kinds();
  kinds.emplace_back("all");
  add_learner_options(command, *options, kinds);
  command.add_option("--folds", options->folds, "How many groups of families (default: 5)")
      ->check(CLI::Range(2, 100000));
  command.add_flag("--leave-one-out", options->leave_one_out, "Hold out one family at a time")
      ->excludes("--folds");
  command.add_option("--model", options->model, "Score this model instead of training")
      ->type_name("FILE")
      ->excludes("--kind", "--features", "--steps", "--parameter", "--folds", "--leave-one-out");
  command.add_option("-j,--jobs", options->jobs, "How many models to train at once")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--json", options->json, "Print JSON");
  command.add_flag("--csv", options->csv, "Print CSV")->excludes("--json");
  add_html_option(command, options->html);
  command.footer("Example: cyclecast branches evaluate --features paper");
  command.callback([options] { evaluate(*options); });
}

}  // namespace cyclecast::tools
