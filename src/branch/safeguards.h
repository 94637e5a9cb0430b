#pragma once

#include <cmath>
#include <optional>

namespace cyclecast::branch {

/// What is known of a branch for sure, and by default outranks the model.
struct Safeguards {
  /// If just one side ends in `unreachable`: LLVM's probability of the true edge.
  std::optional<float> dead_end_probability;
  /// If the result of setjmp is tested: the outcome on its first return.
  std::optional<bool> first_return;

  float apply(float predicted) const {
    if (first_return) return *first_return ? 0.99F : 0.01F;
    // Where both expect a dead end to be avoided, LLVM is the surer, and that makes the block cold.
    const float lean = predicted - 0.5F, llvm_lean = dead_end_probability.value_or(0.5F) - 0.5F;
    const bool llvm_is_surer = lean * llvm_lean > 0 && std::abs(llvm_lean) > std::abs(lean);
    return llvm_is_surer ? *dead_end_probability : predicted;
  }
};

}  // namespace cyclecast::branch
