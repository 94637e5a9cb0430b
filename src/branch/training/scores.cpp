#include <algorithm>
#include <cmath>
#include <numeric>

#include "branch/training/evaluation.h"

namespace cyclecast::branches {
namespace {

/// NaN while it is empty.
struct Mean {
  double sum = 0, weight = 0;

  void add(double value, double its_weight = 1) {
    if (std::isnan(value)) return;
    sum += value * its_weight;
    weight += its_weight;
  }
  double value() const { return sum / weight; }
};

void summarize(Column& column, const std::vector<std::size_t>& sizes) {
  for (int metric = 0; metric < metric_count; ++metric) {
    Mean mean, by_size, variance;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      mean.add(column.programs[i][metric]);
      by_size.add(column.programs[i][metric], sizes[i]);
    }
    for (const Scores& scores : column.programs)
      variance.add(std::pow(scores[metric] - mean.value(), 2));
    column.mean[metric] = mean.value();
    column.standard_error[metric] = std::sqrt(variance.value() / (mean.weight - 1));
    column.mean_by_size[metric] = by_size.value();
  }
}

template <class Predict>
Predictions from_records(const BranchTable& table, Predict predict) {
  Predictions predictions(table.records.size());
  std::ranges::transform(table.records, predictions.begin(), predict);
  return predictions;
}

Column llvm_with_ties_to(const BranchTable& table, bool left) {
  const auto break_tie = [left](const BranchRecord& record) {
    return record.llvm_probability == 0.5F ? std::nextafter(0.5F, left ? 1.F : 0.F)
                                           : record.llvm_probability;
  };
  return score(table, from_records(table, break_tie), "llvm-best-tie",
               left ? "LLVM's heuristics, ties to the first successor"
                    : "LLVM's heuristics, ties to the second successor");
}

}  // namespace

Column score(const BranchTable& table, const Predictions& predictions, std::string name,
             std::string protocol) {
  std::vector<std::array<Mean, metric_count>> means(table.programs.size());
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const BranchRecord& record = table.records[i];
    if (!record.is_branch()) continue;
    const double left = record.left_share(), predicted = predictions[i];
    const double miss = 100 * (predicted == 0.5 ? 0.5 : predicted > 0.5 ? 1 - left : left);
    std::array<Mean, metric_count>& program = means[record.program];
    program[per_branch].add(miss);
    program[weighted].add(miss, record.executions());
    if (record.hard) program[hard].add(miss);
    // The squared error of the probability, averaged over the branch's executions.
    program[brier].add(left * std::pow(1 - predicted, 2) + (1 - left) * std::pow(predicted, 2));
  }
  Column column{.name = std::move(name), .protocol = std::move(protocol)};
  for (const auto& program : means)
    std::ranges::transform(program, column.programs.emplace_back().begin(), &Mean::value);
  summarize(column, program_sizes(table));
  return column;
}

std::vector<Column> baselines(const BranchTable& table) {
  return {score(table, from_records(table, &BranchRecord::llvm_probability), "llvm",
                "LLVM's heuristics, a tie counts as half a miss"),
          std::ranges::min(llvm_with_ties_to(table, true), llvm_with_ties_to(table, false), {},
                           [](const Column& column) { return column.mean[per_branch]; }),
          score(table, from_records(table, &BranchRecord::left_share), "perfect",
                "each branch's own counts")};
}

std::vector<std::pair<std::string, double>> ranking(const Study& study) {
  const double total = std::accumulate(study.gains.begin(), study.gains.end(), 0.0);
  std::vector<std::pair<std::string, double>> ranked;
  for (std::size_t i = 0; i < study.gains.size(); ++i)
    if (study.gains[i] > 0)
      ranked.emplace_back(study.table.feature_names[i], 100 * study.gains[i] / total);
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  return ranked;
}

}  // namespace cyclecast::branches
