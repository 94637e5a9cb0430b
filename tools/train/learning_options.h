// What `branches train` and `branches evaluate` both take.
#pragma once

#include <CLI/CLI.hpp>

#include "branch/training/learner.h"

namespace cyclecast::tools {

struct LearningOptions {
  std::vector<std::string> paths;
  std::string features = "full";
  std::vector<std::string> parameters;
  int steps = 0;
  bool untuned = false;
  bool as_written = false;

  void add_to(CLI::App& command);

  branches::Learner learner(const std::string& kind) const;

  /// The executed sites of the paths, or of the corpus. Throws Failure.
  branches::BranchTable read(std::span<const std::string> feature_names, bool with_graphs) const;
};

/// The names that --kind takes.
std::vector<std::string> kind_names();

}  // namespace cyclecast::tools
