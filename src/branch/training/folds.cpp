#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <map>

#include "branch/training/evaluation.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/progress.h"

namespace cyclecast::branches {

std::vector<unsigned> assign_folds(const BranchTable& table, unsigned count) {
  std::map<std::string, std::size_t> sizes;
  for (const BranchRecord& record : table.records)
    sizes[table.programs[record.program].family] += record.is_branch();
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

Split split(const BranchTable& table, const std::vector<unsigned>& folds, unsigned held_out_fold) {
  std::vector<bool> chosen(folds.size());
  for (std::size_t i = 0; i < folds.size(); ++i) chosen[i] = folds[i] != held_out_fold;
  Split result{.training = subset(table, chosen)};
  chosen.flip();
  result.held_out = subset(table, chosen);
  return result;
}

BranchTable first_programs(const BranchTable& table, std::size_t count) {
  std::map<std::uint64_t, std::vector<std::size_t>> families;
  for (std::size_t i = 0; i < table.programs.size(); ++i)
    families[llvm::xxh3_64bits(table.programs[i].family)].push_back(i);
  std::vector<bool> chosen(table.programs.size());
  std::size_t taken = 0;
  for (const auto& [order, members] : families) {
    if (taken >= count) break;
    for (const std::size_t member : members) chosen[member] = true;
    taken += members.size();
  }
  return subset(table, chosen);
}

HeldOut cross_validate(const BranchTable& table, const std::vector<unsigned>& folds,
                       const Learner& learner, unsigned jobs) {
  const auto run_fold = [&](std::size_t fold) {
    const Split parts = split(table, folds, fold);
    TrainedModel model = train(parts.training, learner);
    return std::pair(predict_all(parts.held_out, model.predictor), std::move(model));
  };
  const unsigned count = std::ranges::max(folds) + 1;
  const std::string& tuned = find_kind(learner.kind)->tuned;
  HeldOut result{.predictions = Predictions(table.records.size())};
  Progress progress("Evaluating " + learner.kind, count);
  run_in_order(count, jobs, run_fold, [&](std::size_t fold, const auto& outcome) {
    const auto& [predictions, model] = outcome;
    for (std::size_t i = 0, next = 0; i < table.records.size(); ++i)
      if (folds[table.records[i].program] == fold) result.predictions[i] = predictions[next++];
    result.gains.resize(model.fitted.gains.size());
    std::ranges::transform(result.gains, model.fitted.gains, result.gains.begin(), std::plus());
    if (!tuned.empty()) ++result.choices[tuned + '=' + model.learner.parameters.at(tuned)];
    progress.advance();
  });
  return result;
}

Predictions predict_all(const BranchTable& table, const BranchPredictor& predictor) {
  Predictions predictions = predictor(table);
  for (std::size_t i = 0; i < predictions.size(); ++i)
    if (table.records[i].hinted) predictions[i] = table.records[i].llvm_probability;
  return predictions;
}

}  // namespace cyclecast::branches
