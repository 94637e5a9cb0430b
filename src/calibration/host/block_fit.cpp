#include "calibration/host/block_fit.h"

#include <fmt/core.h>

#include "calibration/blocks/fit.h"
#include "calibration/host/probes/reader.h"
#include "timing/generate/versions.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;

/// Fewer held-out blocks than this are too few to accept or reject a fit.
constexpr std::size_t least_held_out = 20;
/// No set contributes more than this many blocks, so that none dominates the fit.
constexpr std::size_t most_fitted_of_set = 2000;
/// Versions whose timings are nearer than this have no order.
constexpr double least_difference = 0.03;

/// Real code counts more than generated code, and the rare long blocks most.
float weight_of(std::string_view set) {
  if (set == long_blocks || set == "vector-loops") return 2;
  return set.starts_with("real-") ? 1 : 0.4F;
}

std::vector<float> simulate_examples(const CpuModel& cpu, const Examples& examples,
                                     const Clock& clock) {
  const Reader reader(cpu, clock);
  std::vector<float> cycles;
  for (const Example& example : examples) cycles.push_back(reader.simulate(example));
  return cycles;
}

/// Returns the number of pairs, and the share that is ordered correctly, with a tie as half.
std::pair<std::size_t, double> order_of(const CpuModel& cpu, std::span<const Examples> groups,
                                        const Clock& clock) {
  std::size_t pairs = 0;
  double right = 0;
  for (const Examples& group : groups) {
    const std::vector<float> predicted = simulate_examples(cpu, group, clock);
    for (std::size_t i = 0; i < group.size(); ++i)
      for (std::size_t j = 0; j < group.size(); ++j) {
        if (group[i].cycles * (1 + least_difference) >= group[j].cycles) continue;
        ++pairs;
        right += predicted[i] == predicted[j] ? 0.5 : predicted[i] < predicted[j];
      }
  }
  return {pairs, right / std::max<std::size_t>(pairs, 1)};
}

}  // namespace

BlockFit fit_to_blocks(const CpuModel& uncalibrated, const CpuModel& probed,
                       std::span<const BlockSet> sets, const Clock& clock, Deadline deadline) {
  BlockFit result{probed};
  Reader reader(probed, clock);
  Examples fitted;
  FitOptions options{.deadline = deadline};
  std::vector<Examples> held_out;
  std::vector<Examples> held_out_versions;
  for (const BlockSet& set : sets) {
    Examples checks;
    std::size_t taken = 0;
    for (Example& example : reader.timed(set.blocks)) {
      example.weight = weight_of(set.name);
      Examples versions;
      if (set.name == long_blocks) versions = reader.timed(timing::other_versions(example.bytes));
      versions.push_back(example);
      if (is_held_out(example.bytes)) {
        checks.push_back(std::move(example));
        if (versions.size() > 1) held_out_versions.push_back(std::move(versions));
      } else if (taken++ < most_fitted_of_set) {
        result.blocks += versions.size();
        if (versions.size() > 1)
          options.versions.push_back(std::move(versions));
        else
          fitted.push_back(std::move(example));
      }
    }
    if (checks.size() < least_held_out) continue;
    const auto score_of = [&](const CpuModel& cpu) {
      return score(checks, simulate_examples(cpu, checks, clock));
    };
    result.scores.push_back({set.name, score_of(probed), score_of(uncalibrated)});
    held_out.push_back(std::move(checks));
  }

  if (held_out.empty()) {
    result.objection = "too few blocks were timed to check it";
    return result;
  }
  CpuModel candidate = fit(probed, fitted, options);
  std::vector<CalibrationScores> scores = result.scores;
  double rise = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i].calibrated = score(held_out[i], simulate_examples(candidate, held_out[i], clock));
    rise += weight_of(scores[i].set) *
            (scores[i].calibrated.mean_error - result.scores[i].calibrated.mean_error);
  }
  if (rise > 0) {
    result.objection = "the held-out blocks would be predicted worse";
  } else {
    result.model = std::move(candidate);
    result.scores = std::move(scores);
  }
  const auto [pairs, share] = order_of(result.model, held_out_versions, clock);
  result.pairs = {pairs, share, order_of(uncalibrated, held_out_versions, clock).second};
  return result;
}

}  // namespace cyclecast::training
