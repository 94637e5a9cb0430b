#include <algorithm>
#include <future>
#include <map>

#include "support/error.h"
#include "support/progress.h"
#include "training/branches/evaluation.h"

namespace cyclecast::branches {
namespace {

float prediction(const BranchTable& table, std::size_t record, const BranchPredictor& predictor) {
  return table.records[record].hinted ? table.records[record].llvm_probability
                                      : predictor(table.features(record));
}

}  // namespace

std::vector<unsigned> assign_folds(const BranchTable& table, unsigned count) {
  std::map<std::string, std::size_t> sizes;
  for (const BranchRecord& record : table.records) ++sizes[table.programs[record.program].family];
  if (sizes.size() < 2)
    fail("holding a program out takes executed branches of two families or more, and there {}",
         sizes.empty() ? "are none" : "is only one program or family");
  std::vector<std::pair<std::string, std::size_t>> families(sizes.begin(), sizes.end());
  std::ranges::stable_sort(families, std::greater(),
                           [](const auto& entry) { return entry.second; });

  std::vector<std::size_t> loads(std::min<std::size_t>(count, families.size()));
  std::map<std::string, unsigned> fold_of;
  for (const auto& [family, size] : families) {
    fold_of[family] = std::ranges::min_element(loads) - loads.begin();
    loads[fold_of[family]] += size;
  }
  std::vector<unsigned> folds(table.programs.size());
  for (std::size_t i = 0; i < folds.size(); ++i) folds[i] = fold_of[table.programs[i].family];
  return folds;
}

HeldOut cross_validate(const BranchTable& table, const std::vector<unsigned>& folds,
                       const Learner& learner, unsigned jobs) {
  HeldOut result{.predictions = Predictions(table.records.size())};
  const auto run_fold = [&](unsigned fold) {
    std::vector<bool> training(folds.size());
    for (std::size_t i = 0; i < folds.size(); ++i) training[i] = folds[i] != fold;
    TrainedModel model = train(table, training, learner, false);
    for (std::size_t i = 0; i < table.records.size(); ++i)
      if (!training[table.records[i].program])
        result.predictions[i] = prediction(table, i, model.predictor);
    return std::move(model.gains);
  };

  const unsigned count = std::ranges::max(folds) + 1;
  Progress progress("Evaluating " + learner.kind, count);
  std::vector<std::future<std::vector<double>>> running;
  for (unsigned fold = 0; fold < count; ++fold) {
    while (running.size() < std::min(count, fold + jobs))
      running.push_back(std::async(std::launch::async, run_fold, running.size()));
    const std::vector<double> gains = running[fold].get();
    result.gains.resize(gains.size());
    std::ranges::transform(result.gains, gains, result.gains.begin(), std::plus());
    progress.advance();
  }
  return result;
}

Predictions predict_all(const BranchTable& table, const BranchPredictor& predictor) {
  Predictions predictions(table.records.size());
  for (std::size_t i = 0; i < predictions.size(); ++i)
    predictions[i] = prediction(table, i, predictor);
  return predictions;
}

}  // namespace cyclecast::branches
