#include "branch/training/tuning.h"

#include <set>

#include "branch/training/evaluation.h"

namespace cyclecast::branches {
namespace {

/// About `count` of the branches, evenly spaced.
BranchTable thinned(BranchTable table, std::size_t count) {
  keep_records(table, &BranchRecord::is_branch);
  const std::size_t spacing = 1 + table.records.size() / count;
  std::size_t seen = 0;
  keep_records(table, [&](const BranchRecord&) { return seen++ % spacing == 0; });
  return table;
}

}  // namespace

std::string best_candidate(const BranchTable& table, const Kind& kind,
                           learn::Parameters parameters) {
  constexpr std::size_t sample_size = 20'000;
  const BranchTable sample = thinned(table, sample_size);
  std::set<std::string> families;
  for (const BranchRecord& record : sample.records)
    families.insert(sample.programs[record.program].family);
  if (families.size() < 2) return kind.candidates.front();
  const Split halves = split(sample, assign_folds(sample, 2), 0);
  if (!has_both_classes(halves.training) || !has_both_classes(halves.held_out))
    return kind.candidates.front();
  if (parameters.contains("rows")) parameters["rows"] = "2000";

  const auto miss_rate = [&](const BranchTable& training, const BranchTable& held_out) {
    const BranchPredictor predictor =
        kind.load(kind.fit(training, parameters, {}).payload, table.feature_names.size());
    return score(held_out, predict_all(held_out, predictor), "", "").mean[per_branch];
  };
  std::vector<double> misses;
  for (const std::string& candidate : kind.candidates) {
    parameters[kind.tuned] = candidate;
    misses.push_back(miss_rate(halves.training, halves.held_out) +
                     miss_rate(halves.held_out, halves.training));
  }
  return kind.candidates[std::ranges::min_element(misses) - misses.begin()];
}

}  // namespace cyclecast::branches
