// A decision tree, a random forest and boosted trees. XGBoost makes all three.
#include "branch/training/tree_kinds.h"

#include <cmath>
#include <numeric>

#include "branch/abstention.h"
#include "branch/model.h"
#include "support/error.h"
#include "support/progress.h"

namespace cyclecast::branches {
namespace {

/// Takes out the parameters whose names start with the prefix, and drops it.
learn::Parameters extract_group(learn::Parameters& parameters, const std::string& prefix) {
  learn::Parameters group;
  for (const auto& [name, value] : parameters)
    if (name.starts_with(prefix)) group[name.substr(prefix.size())] = value;
  std::erase_if(parameters, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  return group;
}

learn::FittedTrees fit_ensemble(const learn::Samples& samples, const learn::Parameters& parameters,
                                const FitOptions& options) {
  Progress progress("Training", positive_parameter(parameters, "rounds"));
  return learn::fit_trees(samples, parameters, [&] {
    if (options.show_progress) progress.advance();
  });
}

/// It learns the logarithm of the odds by least squares. A mean of probabilities would be ruled by
/// the sites that go both ways. The odds are capped, since a sure guess that is wrong costs more
/// than a right one gains.
trees::Ensemble fit_when_hot(const BranchTable& table, learn::Parameters parameters,
                             const FitOptions& options) {
  learn::Samples samples = hot_samples(table, positive_parameter(parameters, "heat"));
  parameters.erase("heat");
  parameters["objective"] = "reg:squarederror";
  for (float& target : samples.targets) {
    constexpr float surest = 0.98;
    const float share = std::clamp(target, 1 - surest, surest);
    target = std::log(share / (1 - share));
  }
  trees::Ensemble ensemble = fit_ensemble(samples, parameters, options).ensemble;
  ensemble.logistic = true;
  return ensemble;
}

Fitted fit_tree_model(const BranchTable& table, const learn::Parameters& all,
                      const FitOptions& options) {
  learn::Parameters parameters = all;
  learn::Parameters hot = extract_group(parameters, "hot.");
  learn::FittedTrees fitted = fit_ensemble(direction_samples(table), parameters, options);
  branch::TreeModel model{.direction = std::move(fitted.ensemble)};
  if (hot.contains("heat") && !std::ranges::all_of(table.records, &BranchRecord::is_branch)) {
    hot.merge(parameters);
    model.when_hot = fit_when_hot(table, hot, options);
  }
  return {.payload = branch::tree_payload(model), .gains = std::move(fitted.gains)};
}

branch::TreeModel tree_model(std::string_view payload, std::size_t width) {
  branch::ModelFile file{.kind = "boosted", .payload = payload};
  file.features.resize(width);
  std::iota(file.features.begin(), file.features.end(), 0);
  llvm::Expected<branch::TreeModel> model = branch::trees_of(file);
  if (!model) fail("{}", toString(model.takeError()));
  return std::move(*model);
}

Predictions predictions_of(const trees::Ensemble& ensemble, const BranchTable& table) {
  Predictions predictions;
  for (std::size_t i = 0; i < table.records.size(); ++i)
    predictions.push_back(std::clamp(trees::predict(ensemble, table.features(i)), 0.F, 1.F));
  return predictions;
}

BranchPredictor load_tree_model(std::string_view payload, std::size_t width) {
  return std::bind_front(predictions_of, direction_trees(payload, width));
}

/// What LLVM goes by once the plugin has run, if the model predicts `predicted` of the branch.
float as_written(const BranchRecord& record, float predicted) {
  if (record.site_class == branch::SiteClass::branch &&
      !abstains(record.site_class, predicted, record.llvm_probability))
    return predicted;
  // At even odds LLVM keeps the order of the source, where the first successor follows the test.
  return record.llvm_probability == 0.5F ? std::nextafter(0.5F, 1.F) : record.llvm_probability;
}

BranchPredictor load_as_written(std::string_view payload, std::size_t width) {
  const branch::TreeModel model = tree_model(payload, width);
  return [ensemble = model.when_hot.roots.empty() ? model.direction
                                                  : model.when_hot](const BranchTable& table) {
    Predictions predictions = predictions_of(ensemble, table);
    std::ranges::transform(table.records, predictions, predictions.begin(), as_written);
    return predictions;
  };
}

}  // namespace

trees::Ensemble direction_trees(std::string_view payload, std::size_t width) {
  return tree_model(payload, width).direction;
}

std::vector<Kind> tree_kinds() {
  return {{.name = "tree",
           .defaults = {{"objective", "reg:squarederror"},
                        {"rounds", "1"},
                        {"eta", "1"},
                        {"max_depth", "14"},
                        {"min_child_weight", "40"},
                        {"lambda", "0"}},
           .tuned = "min_child_weight",
           .candidates = {"40", "15", "100"},
           .fit = fit_tree_model,
           .load = load_tree_model,
           .load_as_written = load_as_written},
          {.name = "forest",
           .defaults = {{"objective", "reg:squarederror"},
                        {"rounds", "1"},
                        {"num_parallel_tree", "48"},
                        {"eta", "1"},
                        {"max_depth", "16"},
                        {"min_child_weight", "8"},
                        {"lambda", "0"},
                        {"subsample", "0.63"},
                        {"colsample_bynode", "0.2"}},
           .tuned = "min_child_weight",
           .candidates = {"8", "3"},
           .fit = fit_tree_model,
           .load = load_tree_model,
           .load_as_written = load_as_written},
          {.name = "boosted",
           .defaults = {{"objective", "reg:logistic"},
                        {"rounds", "300"},
                        {"eta", "0.07"},
                        {"max_depth", "8"},
                        {"min_child_weight", "3"},
                        {"lambda", "10"},
                        {"subsample", "0.7"},
                        {"colsample_bynode", "0.3"},
                        {"hot.heat", "0.33"},
                        {"hot.rounds", "120"},
                        {"hot.eta", "0.12"},
                        {"hot.max_depth", "7"}},
           .tuned = "colsample_bynode",
           .candidates = {"0.3", "0.1"},
           .fit = fit_tree_model,
           .load = load_tree_model,
           .load_as_written = load_as_written}};
}

}  // namespace cyclecast::branches
