// A model file is one line of JSON, then the learner's own bytes. docs/formats.md gives
// the format. It is read with LLVM's JSON parser, since the plugin links no library.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

#include "branch/features.h"
#include "learn/trees/ensemble.h"

namespace cyclecast::branch {

struct ModelFile {
  std::string kind;
  /// For each feature that the model reads, its place among the known ones.
  std::vector<std::uint16_t> features;
  std::string_view payload;  ///< Not owned.
  /// The counts of the PGO profile that the model was trained on, if any. Not owned.
  std::string_view saved_counts;
};

using FeatureNames = llvm::ArrayRef<std::string>;

/// `training` says how the model was made.
std::string model_bytes(const ModelFile& model, llvm::json::Value training,
                        FeatureNames known = feature_names());

/// Fails if the file is damaged, is of a newer format or needs a feature that this build lacks.
llvm::Expected<ModelFile> parse_model(std::string_view bytes, FeatureNames known = feature_names());

/// The model that is compiled in.
std::string_view embedded_model();

struct TreeModel {
  /// Which way a conditional branch goes.
  trees::Ensemble direction;
  /// The odds at a site of any class, supposing that it is hot. It may have no trees.
  trees::Ensemble when_hot;
};

std::string tree_payload(const TreeModel& model);

/// The model's trees, ready for whole rows of features. Fails if it is of another kind or damaged.
/// Reading takes a share of a short compile, so `direction` can be left empty if there is a
/// `when_hot`.
llvm::Expected<TreeModel> trees_of(const ModelFile& file, bool when_hot_suffices = false);

}  // namespace cyclecast::branch
