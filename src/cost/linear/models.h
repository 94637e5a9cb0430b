// The cheap models, which know nothing of a core but what they were fitted to. They have no notion
// of a bottleneck, and report their cycles as the latency too. See docs/linear-models.md.
#pragma once

#include "cost/linear/features.h"
#include "cost/model/cost_model.h"

namespace cyclecast::cost::linear {

/// A sum of coefficients can come out at zero or below, and is then raised to this.
inline constexpr float least_cycles = 0.1F;

class LinearModel final : public CostModel {
 public:
  std::unique_ptr<Workspace> new_workspace() const override;
  Result<Prediction> predict(const Query& query, Workspace& workspace) const noexcept override;

  Features features;
  std::vector<float> coefficients;  ///< One for each feature.
  float fallback = 0;               ///< The cycles of an instruction whose form is unseen.
  /// The cycles are the larger of the forms' sum and the extra features' sum, not their total.
  bool takes_maximum = false;
};

/// Support vector regression on the counts of forms, with a Gaussian kernel.
class SupportVectorModel final : public CostModel {
 public:
  struct Vector {
    float coefficient;
    std::vector<std::uint16_t> forms;  ///< Their numbers in the vocabulary, one for each use.
  };

  /// At most max_support_vectors, whose forms are all in the vocabulary.
  SupportVectorModel(Vocabulary vocabulary, std::vector<Vector> vectors, float gamma);

  std::unique_ptr<Workspace> new_workspace() const override;
  Result<Prediction> predict(const Query& query, Workspace& workspace) const noexcept override;

  const Vocabulary& vocabulary() const noexcept { return vocabulary_; }
  const std::vector<Vector>& vectors() const noexcept { return vectors_; }
  float gamma() const noexcept { return gamma_; }

  float bias = 0;
  float fallback = 0;

 private:
  Vocabulary vocabulary_;
  std::vector<Vector> vectors_;
  float gamma_;
  std::vector<std::vector<std::uint32_t>> vectors_with_form_;  ///< Once for each use.
  std::vector<float> squared_lengths_;
  std::vector<float> values_at_origin_;
  double sum_at_origin_ = 0;
};

}  // namespace cyclecast::cost::linear
