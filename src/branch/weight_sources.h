// Where each class of site gets its weights from.
#pragma once

#include <llvm/Support/Regex.h>

#include <array>

#include "branch/counts.h"
#include "branch/model.h"
#include "branch/site_class.h"

namespace cyclecast::branch {

enum class Source : std::uint8_t {
  none,
  llvm,       ///< Its own estimate of a branch, as a control for experiments.
  direction,  ///< This and the next are the parts of a TreeModel.
  when_hot,
  counts,
};

struct WeightSources {
  std::array<Source, site_class_count> of_class{};
  TreeModel model;
  SiteCounts counts;
  bool all_sites = false;  ///< The model's own prediction everywhere, without the safeguards.
  /// A site gets no weights if this matches FUNCTION#N, where N counts the function's sites from 0.
  std::optional<llvm::Regex> skipped;
};

/// Sets `of_class` to the default for the model, then applies a list of CLASS=SOURCE.
llvm::Error choose_sources(llvm::StringRef list, WeightSources& sources);

/// Sets `skipped` to an extended regular expression, unless that is empty.
llvm::Error choose_skipped(llvm::StringRef pattern, WeightSources& sources);

}  // namespace cyclecast::branch
