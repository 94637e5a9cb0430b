// When the plugin keeps a prediction to itself. A wrong weight costs more than a right one gains,
// so the model must be sure enough of what it would change.
#pragma once

#include <algorithm>

#include "branch/site_class.h"

namespace cyclecast::branch {

/// Returns the probability of the likelier of two outcomes.
constexpr float confidence(float probability) { return std::max(probability, 1 - probability); }

/// Whether a site with two outcomes is better left to LLVM. Both probabilities are of one outcome.
constexpr bool abstains(SiteClass site_class, float predicted, float llvm_probability) {
  // Only a select that is nearly certain gains by becoming a branch. Any other may be a coin flip.
  constexpr float least_for_select = 0.9;
  // Below this, overruling the source's order saves hardly any misses on programs that were held
  // out, and costs some of them many.
  constexpr float least_against_source = 0.6;
  // LLVM is this sure only of loops and dead ends, and there it is mostly right.
  constexpr float llvm_is_sure = 0.8, least_against_llvm = 0.7;

  if (site_class == SiteClass::select) return confidence(predicted) < least_for_select;
  if (site_class != SiteClass::branch) return false;
  if (confidence(llvm_probability) <= llvm_is_sure)
    return confidence(predicted) < least_against_source;
  const bool agrees = (predicted > 0.5F) == (llvm_probability > 0.5F);
  return confidence(predicted) < (agrees ? confidence(llvm_probability) : least_against_llvm);
}

}  // namespace cyclecast::branch
