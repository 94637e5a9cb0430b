#include "train/learning_options.h"

#include "branch/training/sources.h"
#include "support/error.h"
#include "train/branches.h"

namespace cyclecast::tools {

using namespace branches;

void LearningOptions::add_to(CLI::App& command) {
  command.add_option("DIR", paths, "Collected folders or tables (default: the corpus's)");
  add_feature_set_option(command, features);
  command.add_option("--steps", steps, "Rounds of boosting, or steps of the GNN's training")
      ->check(CLI::Range(1, 100000));
  command.add_option("--parameter", parameters, "A parameter of the learner")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--no-tuning", untuned, "Keep the default parameters, without cross-validation");
}

Learner LearningOptions::learner(const std::string& kind) const {
  Learner chosen{.kind = kind, .tune = !untuned, .as_written = as_written};
  for (const std::string& parameter : parameters) {
    const std::size_t equals = parameter.find('=');
    const std::string name = parameter.substr(0, equals);
    if (equals == std::string::npos || name == "rounds" || name == "objective")
      throw UsageFailure("--parameter takes NAME=VALUE, and neither rounds nor objective");
    chosen.parameters[name] = parameter.substr(equals + 1);
  }
  if (steps > 0 && (kind == "boosted" || is_graph_kind(kind)))
    chosen.parameters["rounds"] = std::to_string(steps);
  return chosen;
}

BranchTable LearningOptions::read(std::span<const std::string> feature_names,
                                  bool with_graphs) const {
  BranchTable table = read_sources(paths.empty() ? std::vector{committed_table()} : paths,
                                   feature_names, {.with_graph = with_graphs});
  keep_records(table, &BranchRecord::was_executed);
  if (std::ranges::none_of(table.records, &BranchRecord::is_branch))
    fail("no branch was executed; run the program that was built with `cyclecast flags --collect`");
  const std::vector<std::size_t> sizes = program_sizes(table);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 0) warn("{}: none of its branches was executed", table.programs[i].name);
    if (with_graphs && !table.programs[i].graph)
      fail(
          "the GNN needs collected folders, such as the one that `cyclecast corpus build` "
          "prints; a table holds no graphs");
  }
  return table;
}

std::vector<std::string> kind_names() {
  std::vector<std::string> names = learner_kinds();
  names.emplace_back("gnn-features");
  return names;
}

}  // namespace cyclecast::tools
