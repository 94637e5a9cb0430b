// What `estimate` and `diff` share.
#pragma once

#include "cyclecast/model_options.h"
#include "estimate/estimate.h"
#include "support/error.h"

namespace cyclecast::tools {

struct EstimateOptions {
  ModelOptions model;
  estimate::BuildOptions build;
  std::vector<estimate::TripCount> trip_counts;
  std::string html;
  bool json = false;
};

/// The result is filled when the command is parsed.
std::shared_ptr<EstimateOptions> add_estimate_options(
    CLI::App& command, const std::vector<std::string>& compiler_flags);

void warn_of_unused(std::span<const estimate::TripCount> trip_counts,
                    std::initializer_list<const estimate::Estimate*> estimates);

/// Throws Failure if a function has no estimate. In a linked file, which may hold code for other
/// CPUs and choose among it when it runs, that is only a warning.
void require_estimates(std::span<const estimate::FunctionEstimate* const> functions);

}  // namespace cyclecast::tools
