// The pages that --html writes. Each function throws Failure if it cannot.
#pragma once

#include "calibration/blocks/evaluation.h"
#include "report/benchmarks.h"
#include "report/estimates.h"
#include "report/predictions.h"

namespace cyclecast::report::html {

/// A page shows only so many regions or functions in full: the first, or the costliest.
inline constexpr std::size_t most_sections = 200;

/// `total` counts the regions that were left out too.
void save_predictions(const Predictions& predictions, std::size_t total, const std::string& path);

struct FunctionSection {
  const estimate::FunctionEstimate* function;
  std::optional<estimate::ExplainedLoop> hottest_loop;
};

/// Returns the functions that are worth a section. Of a counted run, those that hardly ran are not.
std::vector<const estimate::FunctionEstimate*> functions_on_page(const Ranking& ranking);
void save_estimate(const Ranking& ranking, std::span<const FunctionSection> sections,
                   const std::string& path);
void save_diff(const Diff& diff, const std::string& path);
void save_suite(const Suite& suite, const std::string& path);

/// `spreads` counts the forms by standard deviation over mean, in tenths. It may be empty.
void save_block_scores(std::span<const training::Contender> contenders,
                       std::span<const training::Example> examples,
                       std::span<const std::size_t> spreads, const std::string& path);

}  // namespace cyclecast::report::html
