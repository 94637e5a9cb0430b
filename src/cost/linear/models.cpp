#include "cost/linear/models.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cyclecast::cost::linear {
namespace {

Prediction prediction_of(float sum, Mode mode, bool has_unseen) noexcept {
  const float cycles = std::max(least_cycles, sum);
  return {.cycles = cycles, .latency = cycles, .mode = mode, .has_placeholder = has_unseen};
}

}  // namespace

std::unique_ptr<Workspace> LinearModel::new_workspace() const {
  return std::make_unique_for_overwrite<Scratch>();
}

Result<Prediction> LinearModel::predict(const Query& query, Workspace& workspace) const noexcept {
  const x86::Block block = query.block;
  const Mode mode = query.mode;
  Scratch& scratch = static_cast<Scratch&>(workspace);
  float sum = 0;
  bool has_unseen = false;
  for (const x86::Instruction& instruction : block) {
    const std::uint16_t number = features.vocabulary.number_of(instruction.form);
    has_unseen |= number == Vocabulary::unseen;
    sum += number == Vocabulary::unseen ? fallback : coefficients[number];
  }
  if (features.extra == Extra::none) return prediction_of(sum, mode, has_unseen);
  float extra = 0;
  features.for_each_extra(block, scratch, [&](std::size_t feature, float value) {
    extra += coefficients[feature] * value;
  });
  return prediction_of(takes_maximum ? std::max(sum, extra) : sum + extra, mode, has_unseen);
}

SupportVectorModel::SupportVectorModel(Vocabulary vocabulary, std::vector<Vector> vectors,
                                       float gamma)
    : vocabulary_(std::move(vocabulary)),
      vectors_(std::move(vectors)),
      gamma_(gamma),
      vectors_with_form_(vocabulary_.size()) {
  std::vector<int> counts(vocabulary_.size());
  for (std::uint32_t index = 0; index < vectors_.size(); ++index) {
    float squared_length = 0;
    for (const std::uint16_t form : vectors_[index].forms) {
      vectors_with_form_[form].push_back(index);
      squared_length += 2 * counts[form]++ + 1;
    }
    for (const std::uint16_t form : vectors_[index].forms) counts[form] = 0;
    squared_lengths_.push_back(squared_length);
    values_at_origin_.push_back(vectors_[index].coefficient * std::exp(-gamma_ * squared_length));
    sum_at_origin_ += values_at_origin_.back();
  }
}

// The kernel of a vector that shares no form with the block is its value at the origin times a
// factor that is the same for all. So only the few that do share one need an exponential.
std::unique_ptr<Workspace> SupportVectorModel::new_workspace() const {
  return std::make_unique_for_overwrite<Scratch>();
}

Result<Prediction> SupportVectorModel::predict(const Query& query,
                                               Workspace& workspace) const noexcept {
  const x86::Block block = query.block;
  const Mode mode = query.mode;
  Scratch& scratch = static_cast<Scratch&>(workspace);
  auto& counts = scratch.counts;
  auto& products = scratch.products;
  std::fill_n(counts.begin(), vocabulary_.size(), 0);
  std::fill_n(products.begin(), vectors_.size(), 0);
  float squared_length = 0;
  std::size_t unseen = 0;
  for (const x86::Instruction& instruction : block) {
    const std::uint16_t form = vocabulary_.number_of(instruction.form);
    if (form == Vocabulary::unseen) {
      ++unseen;
      continue;
    }
    squared_length += 2 * counts[form]++ + 1;
    for (const std::uint32_t index : vectors_with_form_[form]) ++products[index];
  }

  double sharing = 0;
  double others_at_origin = sum_at_origin_;
  for (const x86::Instruction& instruction : block) {
    const std::uint16_t form = vocabulary_.number_of(instruction.form);
    if (form == Vocabulary::unseen || std::exchange(counts[form], 0) == 0) continue;
    for (const std::uint32_t index : vectors_with_form_[form]) {
      const float product = std::exchange(products[index], 0);
      if (product == 0) continue;
      const float distance = squared_length + squared_lengths_[index] - 2 * product;
      sharing += vectors_[index].coefficient * std::exp(-gamma_ * distance);
      others_at_origin -= values_at_origin_[index];
    }
  }
  const double sum = bias + sharing + others_at_origin * std::exp(-gamma_ * squared_length);
  return prediction_of(static_cast<float>(sum) + fallback * unseen, mode, unseen > 0);
}

}  // namespace cyclecast::cost::linear
