#include "branch/training/kind.h"

#include <charconv>
#include <cmath>
#include <numeric>

#include "support/error.h"

namespace cyclecast::branches {
namespace {

/// A record of weight 0 is left out.
learn::Samples weighted_samples(const BranchTable& table,
                                const std::function<double(const BranchRecord&)>& weight_of) {
  learn::Samples samples{.width = table.feature_names.size()};
  for (std::size_t i = 0; i < table.records.size(); ++i)
    if (const double weight = weight_of(table.records[i]); weight > 0)
      samples.add(table.features(i), table.records[i].left_share(), weight);
  const double sum = std::accumulate(samples.weights.begin(), samples.weights.end(), 0.0);
  // The learners ignore what has little weight, which would be every branch of a small program.
  constexpr std::size_t least_total = 1000;
  for (float& weight : samples.weights) weight *= std::max(samples.size(), least_total) / sum;
  return learn::merge_equal_rows(samples);
}

}  // namespace

/// Hot branches count only a little more: weights of the raw executions made both miss rates worse.
constexpr double power_of_executions = 0.05;

learn::Samples direction_samples(const BranchTable& table) {
  const std::vector<std::size_t> sizes = program_sizes(table);
  return weighted_samples(table, [&](const BranchRecord& record) {
    if (!record.is_branch()) return 0.0;
    return std::pow(record.executions(), power_of_executions) / std::sqrt(sizes[record.program]);
  });
}

learn::Samples hot_samples(const BranchTable& table, double heat) {
  std::vector<double> executions(table.programs.size());
  for (const BranchRecord& record : table.records)
    if (record.is_branch()) executions[record.program] += record.executions();
  // Below this share a site would add to the time of training, and nothing to the model.
  constexpr double least_share = 1e-7;
  return weighted_samples(table, [&](const BranchRecord& record) {
    const double share = record.executions() / (1 + executions[record.program]);
    return share < least_share ? 0 : std::pow(share, heat);
  });
}

double positive_parameter(const learn::Parameters& parameters, const std::string& name) {
  const std::string& text = parameters.at(name);
  constexpr double largest = 1e9;
  double value = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || !std::isnormal(value) || value < 0 ||
      value > largest)
    throw UsageFailure(
        fmt::format("the parameter {} must be a number above 0, not '{}'", name, text));
  return value;
}

}  // namespace cyclecast::branches
