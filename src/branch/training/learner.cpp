#include "branch/training/learner.h"

#include "branch/features.h"
#include "branch/model.h"
#include "branch/training/tuning.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::branches {
namespace {

std::vector<Kind>& provided_kinds() {
  static std::vector<Kind> kinds = [] {
    std::vector<Kind> all = tree_kinds();
    std::ranges::move(exemplar_kinds(), std::back_inserter(all));
    return all;
  }();
  return kinds;
}

learn::Parameters parameters_for(const BranchTable& table, const Kind& kind,
                                 const Learner& learner) {
  learn::Parameters parameters = learner.parameters;
  // XGBoost has many more than the defaults name, and checks them itself.
  if (!kind.defaults.contains("objective"))
    for (const auto& [name, value] : parameters)
      if (!kind.defaults.contains(name))
        throw UsageFailure(fmt::format("the learner {} has no parameter '{}'", kind.name, name));
  parameters.merge(learn::Parameters(kind.defaults));
  if (learner.tune && !kind.tuned.empty() && !learner.parameters.contains(kind.tuned))
    parameters[kind.tuned] = best_candidate(table, kind, parameters);
  return parameters;
}

auto loader_of(const Kind& kind, bool as_written) {
  if (as_written && !kind.load_as_written)
    throw UsageFailure(
        fmt::format("--as-written: the plugin takes no model of the kind {}", kind.name));
  return as_written ? kind.load_as_written : kind.load;
}

}  // namespace

std::vector<std::string> learner_kinds() {
  return {"knn", "tree", "forest", "svm", "boosted", "gnn"};
}

bool is_graph_kind(std::string_view name) { return name == "gnn" || name == "gnn-features"; }

void provide_kind(Kind kind) { provided_kinds().push_back(std::move(kind)); }

const Kind* find_kind(std::string_view name) {
  const auto found = std::ranges::find(provided_kinds(), name, &Kind::name);
  return found == provided_kinds().end() ? nullptr : &*found;
}

std::span<const std::string> feature_set(const std::string& name) {
  const std::span all(branch::feature_names());
  return name == "paper" ? all.first(branch::paper_feature_count) : all;
}

TrainedModel train(const BranchTable& table, const Learner& learner, const FitOptions& options) {
  const std::size_t branches = branch_count(table);
  if (branches == 0)
    fail("no branch was executed; run the program that was built with `cyclecast flags --collect`");
  if (!has_both_classes(table))
    fail("all {} executed branches lean the same way, so there is only one class to learn",
         branches);
  const Kind& kind = *find_kind(learner.kind);
  const auto load = loader_of(kind, learner.as_written);
  TrainedModel model{.learner = {learner.kind, parameters_for(table, kind, learner)},
                     .programs = table.programs.size(),
                     .branches = branches};
  model.fitted = kind.fit(table, model.learner.parameters, options);
  model.predictor =
      load(model.fitted.payload, kind.reads_features ? table.feature_names.size() : 0);
  return model;
}

std::string model_file(const TrainedModel& model, const BranchTable& table) {
  std::string saved_counts;
  for (const Program& program : table.programs) saved_counts += program.saved_counts;
  branch::ModelFile file{
      .kind = model.learner.kind, .payload = model.fitted.payload, .saved_counts = saved_counts};
  const std::vector<std::string>& known = branch::feature_names();
  if (find_kind(file.kind)->reads_features)
    for (const std::string& name : table.feature_names)
      file.features.push_back(std::ranges::find(known, name) - known.begin());
  llvm::json::Object parameters;
  for (const auto& [name, value] : model.learner.parameters) parameters[name] = value;
  return branch::model_bytes(file, llvm::json::Object{{"programs", model.programs},
                                                      {"branches", model.branches},
                                                      {"parameters", std::move(parameters)}});
}

BranchPredictor StoredModel::predictor(bool as_written) const {
  const Kind* known = find_kind(kind);
  if (!known) fail("{}: no learner is called '{}'; upgrade cyclecast", path, kind);
  const auto load = loader_of(*known, as_written);
  try {
    return load(payload, features.size());
  } catch (const std::exception& error) {
    fail("{}: cannot use this model: {}", path, error.what());
  }
}

StoredModel load_model(const std::string& path) {
  const std::string bytes =
      path.empty() ? std::string(branch::embedded_model()) : read_file(path, most_streamed_bytes);
  llvm::Expected<branch::ModelFile> file = branch::parse_model(bytes);
  if (!file) fail("{}: {}", path, toString(file.takeError()));
  StoredModel model{.path = path, .kind = file->kind, .payload = std::string(file->payload)};
  for (const std::uint16_t place : file->features)
    model.features.push_back(branch::feature_names()[place]);
  return model;
}

}  // namespace cyclecast::branches
