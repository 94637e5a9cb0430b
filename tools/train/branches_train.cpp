// `branches train`, and `branches draw` for the trees that it makes.
#include "cyclecast/output_check.h"
#include "report/branches/branches.h"
#include "support/error.h"
#include "support/files.h"
#include "support/plural.h"
#include "train/branches.h"
#include "train/learning_options.h"

namespace cyclecast::tools {
namespace {

using namespace branches;

struct BranchTrainOptions {
  LearningOptions learning;
  std::string kind = "boosted";
  std::vector<std::string> excluded;
  std::string output;
};

BranchTable without_families(const BranchTable& table, const std::vector<std::string>& excluded) {
  std::vector<bool> chosen(table.programs.size(), true);
  for (const std::string& name : excluded) {
    const auto named = std::ranges::find_if(table.programs, [&](const Program& program) {
      return program.name == name || program.family == name;
    });
    if (named == table.programs.end()) fail("--exclude: no program or family is called '{}'", name);
    for (std::size_t i = 0; i < chosen.size(); ++i)
      if (table.programs[i].family == named->family) chosen[i] = false;
  }
  return subset(table, chosen);
}

void train_model(const BranchTrainOptions& options) {
  const Learner learner = options.learning.learner(options.kind);
  const BranchTable table = without_families(
      options.learning.read(feature_set(options.learning.features), is_graph_kind(options.kind)),
      options.excluded);
  const std::string checkpoint = options.output + ".checkpoint";
  const TrainedModel model =
      train(table, learner, {.show_progress = true, .checkpoint = checkpoint});
  write_file_atomically(options.output, model_file(model, table));
  if (is_graph_kind(options.kind)) std::filesystem::remove(checkpoint);
  inform("Trained on {} branches of {}.\n", model.branches, pluralize(model.programs, "program"));
}

}  // namespace

void add_branches_train(CLI::App& group, const Invocation& invocation) {
  const auto options = std::make_shared<BranchTrainOptions>();
  CLI::App& command = *group.add_subcommand("train", "Train a model on counted branches");
  command.add_option("--kind", options->kind, "The learner (default: boosted)")
      ->check(CLI::IsMember(kind_names()));
  options->learning.add_to(command);
  command.add_option("--exclude", options->excluded, "Leave out this program's family")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options->output, "The model to write")
      ->type_name("FILE")
      ->check(output_of_kind(branch_model_kind()))
      ->required();
  command.footer("Example: cyclecast branches train counts/ --output our.model");
  command.callback([options, invocation] {
    invocation.require_kind(options->kind);
    train_model(*options);
  });
}

void add_branches_draw(CLI::App& group) {
  struct Options {
    std::string model;
    unsigned depth = 64;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *group.add_subcommand("draw", "Print a decision tree as Graphviz's DOT");
  command.add_option("MODEL", options->model, "From `branches train --kind tree`")->required();
  command.add_option("--depth", options->depth, "Only so many levels")->check(CLI::Range(1, 64));
  command.footer("Example: cyclecast branches draw tree.model --depth 4 | dot -Tsvg >tree.svg");
  command.callback([options] {
    fmt::print("{}", report::tree_as_dot(load_model(options->model), options->depth));
  });
}

}  // namespace cyclecast::tools
