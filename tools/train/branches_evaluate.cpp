#include <fmt/format.h>

#include <thread>

#include "cyclecast/front_end.h"
#include "report/branches/branches.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/progress.h"
#include "train/branches.h"
#include "train/learning_options.h"

namespace cyclecast::tools {
namespace {

using namespace branches;

struct StudyOptions {
  LearningOptions learning;
  std::vector<std::string> kinds = {"boosted"};
  std::vector<std::size_t> curve;
  std::string model;
  std::string html;
  unsigned folds = 5;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  bool built_in = false;
  bool asks_for_training = false;
  bool leave_one_out = false;
  bool stacked = false;
  bool json = false;
  bool csv = false;
};

/// `all` is as many of the six as the data and the installed programs allow.
std::vector<std::string> chosen_kinds(const StudyOptions& options) {
  if (std::ranges::count(options.kinds, "all") == 0) return options.kinds;
  const std::vector<std::string>& paths = options.learning.paths;
  const bool has_graphs = !paths.empty() && std::ranges::all_of(paths, [](const std::string& path) {
    return std::filesystem::is_directory(path);
  });
  std::vector<std::string> kinds = learner_kinds();
  if (has_graphs && is_gnn_installed()) return kinds;
  warn("the GNN is left out: it needs {}",
       has_graphs ? "a build with -DCYCLECAST_GNN=ON"
                  : "collected folders, such as the one that `cyclecast corpus build` prints");
  std::erase_if(kinds, is_graph_kind);
  return kinds;
}

BranchTable executed_branches(const StudyOptions& options, std::span<const std::string> features,
                              bool with_graphs) {
  BranchTable table = options.learning.read(features, with_graphs);
  // The part of a model that the plugin writes also learns from switches and selects.
  if (!options.learning.as_written) keep_records(table, &BranchRecord::is_branch);
  return table;
}

void print_study(Study study, const StudyOptions& options) {
  std::ranges::move(baselines(study.table), std::back_inserter(study.columns));
  if (!options.html.empty()) report::save_page(study, options.html);
  if (options.json)
    report::print_json(study);
  else if (options.csv)
    report::print_csv(study);
  else
    report::print_text(study);
}

Study held_out_study(const BranchTable& table, const std::vector<std::string>& kinds,
                     const StudyOptions& options) {
  Study study{.table = table, .feature_set = options.learning.features};
  Predictions mean(table.records.size());
  for (const std::string& kind : kinds) {
    const bool is_slow = kind == "svm" || is_graph_kind(kind);
    const bool one_out = options.leave_one_out && (kinds.size() == 1 || !is_slow);
    const std::vector<unsigned> folds =
        assign_folds(table, one_out ? table.programs.size() : options.folds);
    std::string protocol = one_out ? "each family left out in turn"
                                   : fmt::format("{} folds by family", std::ranges::max(folds) + 1);
    HeldOut held_out = cross_validate(table, folds, options.learning.learner(kind), options.jobs);
    for (const auto& [choice, times] : held_out.choices)
      protocol += fmt::format("; {} in {}", choice, times);
    study.columns.push_back(score(table, held_out.predictions, kind, protocol));
    if (!held_out.gains.empty()) study.gains = std::move(held_out.gains);
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += held_out.predictions[i] / kinds.size();
  }
  if (options.stacked)
    study.columns.push_back(score(table, mean, "stacked", "the mean of the probabilities above"));
  return study;
}

Study learning_curve(const Split& parts, const std::vector<std::string>& kinds,
                     const StudyOptions& options) {
  const auto run_point = [&](std::size_t point) {
    const std::string& kind = kinds[point / options.curve.size()];
    const std::size_t count = options.curve[point % options.curve.size()];
    const TrainedModel model =
        train(first_programs(parts.training, count), options.learning.learner(kind));
    return score(parts.held_out, predict_all(parts.held_out, model.predictor),
                 fmt::format("{}@{}", kind, count),
                 fmt::format("trained on {} programs, scored on one fold", model.programs));
  };
  Study study{.table = parts.held_out, .feature_set = options.learning.features};
  const std::size_t points = kinds.size() * options.curve.size();
  Progress progress("Evaluating", points);
  run_in_order(points, options.jobs, run_point, [&](std::size_t, Column column) {
    study.columns.push_back(std::move(column));
    progress.advance();
  });
  return study;
}

/// Without the path of a model, this scores the built-in one.
void score_stored_model(const StudyOptions& options, const Invocation& invocation) {
  const StoredModel model = load_model(options.model);
  invocation.require_kind(model.kind);
  const BranchTable table = executed_branches(options, model.features, is_graph_kind(model.kind));
  const bool is_built_in = options.model.empty();
  print_study(
      {.table = table,
       .feature_set = "the model's",
       .columns = {score(table, predict_all(table, model.predictor(options.learning.as_written)),
                         is_built_in ? "built-in" : "model",
                         "as trained; held out only if it never saw these programs")},
       .weighs_own_model = is_built_in},
      options);
}

void run_study(const StudyOptions& options, const Invocation& invocation) {
  if (options.built_in || !options.model.empty()) return score_stored_model(options, invocation);
  const std::vector<std::string> kinds = chosen_kinds(options);
  for (const std::string& kind : kinds) invocation.require_kind(kind);
  const BranchTable table = executed_branches(options, feature_set(options.learning.features),
                                              std::ranges::any_of(kinds, is_graph_kind));
  // One family leaves nothing to hold out, and is most likely the user's own program.
  const auto is_kin = [&](const Program& one) { return one.family == table.programs[0].family; };
  if (!options.asks_for_training && std::ranges::all_of(table.programs, is_kin))
    return score_stored_model(options, invocation);
  if (options.curve.empty()) return print_study(held_out_study(table, kinds, options), options);
  const Split parts = split(table, assign_folds(table, options.folds), 0);
  print_study(learning_curve(parts, kinds, options), options);
}

}  // namespace

void add_branches_evaluate(CLI::App& group, const Invocation& invocation) {
  const auto options = std::make_shared<StudyOptions>();
  CLI::App& command = *group.add_subcommand(
      "evaluate", "Compare learners with LLVM on programs that they never saw");
  std::vector<std::string> kinds = kind_names();
  kinds.emplace_back("all");
  command.add_option("--kind", options->kinds, "Learners, with commas between (default: boosted)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(kinds));
  options->learning.add_to(command);
  command.add_option("--folds", options->folds, "How many groups of families (default: 5)")
      ->check(CLI::Range(2, 100000));
  command
      .add_flag("--leave-one-out", options->leave_one_out,
                "Hold out one family at a time. If several learners are given, svm and gnn "
                "still use folds")
      ->excludes("--folds");
  command.add_option("--curve", options->curve, "Train on so many programs, and score one fold")
      ->type_name("N,N…")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 100000))
      ->excludes("--leave-one-out");
  command
      .add_flag("--stacked", options->stacked, "Also score the mean of the learners' probabilities")
      ->needs("--kind")
      ->excludes("--curve");
  command.add_option("--model", options->model, "Score this model instead of training")
      ->type_name("FILE")
      ->excludes("--kind", "--features", "--steps", "--parameter", "--folds", "--leave-one-out",
                 "--curve");
  command
      .add_flag("--built-in", options->built_in,
                "Score the built-in model, and say whether one of your own would pay")
      ->excludes("--model", "--kind", "--features", "--steps", "--parameter", "--folds",
                 "--leave-one-out", "--curve");
  command.add_flag("--as-written", options->learning.as_written,
                   "Score the weights that the plugin writes by default, and LLVM's elsewhere");
  command.add_option("-j,--jobs", options->jobs, "How many models to train at once")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--json", options->json, "Print JSON");
  command.add_flag("--csv", options->csv, "Print CSV")->excludes("--json");
  add_html_option(command, options->html);
  command.footer("Example: cyclecast branches evaluate --kind all --features paper");
  command.callback([options, invocation, &command] {
    for (const char* name : {"--kind", "--features", "--folds", "--leave-one-out", "--curve"})
      options->asks_for_training |= command.count(name) > 0;
    run_study(*options, invocation);
  });
}

}  // namespace cyclecast::tools
