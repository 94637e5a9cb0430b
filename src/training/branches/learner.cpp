#include "training/branches/learner.h"

#include <cmath>
#include <map>
#include <numeric>

#include "branch/features.h"
#include "branch/model.h"
#include "support/error.h"
#include "support/files.h"
#include "support/progress.h"

namespace cyclecast::branches {
namespace {

const std::map<std::string, learn::Parameters> default_parameters = {
    {"boosted",
     {{"objective", "reg:logistic"},
      {"rounds", "300"},
      {"eta", "0.07"},
      {"max_depth", "8"},
      {"min_child_weight", "3"},
      {"lambda", "10"},
      {"subsample", "0.7"},
      {"colsample_bynode", "0.3"}}},
    {"forest",
     {{"objective", "reg:squarederror"},
      {"rounds", "1"},
      {"num_parallel_tree", "48"},
      {"eta", "1"},
      {"max_depth", "16"},
      {"min_child_weight", "8"},
      {"lambda", "0"},
      {"subsample", "0.63"},
      {"colsample_bynode", "0.2"}}},
    {"tree",
     {{"objective", "reg:squarederror"},
      {"rounds", "1"},
      {"eta", "1"},
      {"max_depth", "14"},
      {"min_child_weight", "40"},
      {"lambda", "0"}}},
};

/// A large program counts for less than its share of the rows, and a hot branch for a little more
/// than a cold one. The weights average 1.
learn::Samples samples_of(const BranchTable& table, const std::vector<bool>& programs) {
  std::vector<double> sizes(table.programs.size());
  for (const BranchRecord& record : table.records) ++sizes[record.program];
  learn::Samples samples{.width = table.feature_names.size()};
  for (std::size_t i = 0; i < table.records.size(); ++i) {
    const BranchRecord& record = table.records[i];
    if (!programs[record.program]) continue;
    samples.values.insert(samples.values.end(), table.features(i).begin(), table.features(i).end());
    samples.targets.push_back(record.left_share());
    samples.weights.push_back(std::pow(record.executions(), 0.05) /
                              std::sqrt(sizes[record.program]));
  }
  const double sum = std::accumulate(samples.weights.begin(), samples.weights.end(), 0.0);
  for (float& weight : samples.weights) weight *= samples.size() / sum;
  return samples;
}

void require_both_classes(const learn::Samples& samples) {
  if (samples.size() == 0)
    fail("no branch was executed; run the program that was built with `cyclecast flags --collect`");
  const auto [least, most] = std::ranges::minmax(samples.targets);
  if (least > 0.5 || most < 0.5)
    fail("all {} executed branches lean the same way, so there is only one class to learn",
         samples.size());
}

BranchPredictor predictor_of(trees::Ensemble ensemble) {
  return [ensemble = std::move(ensemble)](std::span<const std::uint8_t> features) {
    return std::clamp(trees::predict(ensemble, features), 0.F, 1.F);
  };
}

}  // namespace

std::vector<std::string> learner_kinds() { return {"tree", "forest", "boosted"}; }

std::span<const std::string> feature_set(const std::string& name) {
  const std::span all(branch::feature_names());
  return name == "paper" ? all.first(branch::paper_feature_count) : all;
}

TrainedModel train(const BranchTable& table, const std::vector<bool>& programs,
                   const Learner& learner, bool show_progress) {
  const learn::Samples samples = samples_of(table, programs);
  require_both_classes(samples);
  learn::Parameters parameters = learner.parameters;
  parameters.merge(learn::Parameters(default_parameters.at(learner.kind)));
  Progress progress("Training", std::stoi(parameters.at("rounds")));
  learn::FittedTrees fitted = learn::fit_trees(samples, parameters, [&] {
    if (show_progress) progress.advance();
  });
  return {.predictor = predictor_of(fitted.ensemble),
          .payload = branch::tree_payload(fitted.ensemble),
          .gains = std::move(fitted.gains),
          .learner = {learner.kind, parameters},
          .programs = static_cast<std::size_t>(std::count(programs.begin(), programs.end(), true)),
          .branches = samples.size()};
}

std::string model_file(const TrainedModel& model, const BranchTable& table) {
  branch::ModelFile file{.kind = model.learner.kind, .payload = model.payload};
  const std::vector<std::string>& known = branch::feature_names();
  for (const std::string& name : table.feature_names)
    file.features.push_back(std::ranges::find(known, name) - known.begin());
  llvm::json::Object parameters;
  for (const auto& [name, value] : model.learner.parameters) parameters[name] = value;
  return branch::model_bytes(file, llvm::json::Object{{"programs", model.programs},
                                                      {"branches", model.branches},
                                                      {"parameters", std::move(parameters)}});
}

StoredModel load_model(const std::string& path) {
  const auto checked = [&]<class Value>(llvm::Expected<Value> value) {
    if (!value) fail("{}: {}", path, toString(value.takeError()));
    return std::move(*value);
  };
  const std::string bytes = path.empty() ? std::string(branch::embedded_model()) : read_file(path);
  branch::ModelFile file = checked(branch::parse_model(bytes));
  StoredModel model;
  for (std::uint16_t& place : file.features) {
    model.features.push_back(branch::feature_names()[place]);
    place = model.features.size() - 1;
  }
  model.predictor = predictor_of(checked(branch::trees_of(file)));
  return model;
}

}  // namespace cyclecast::branches
