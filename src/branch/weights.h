#pragma once

#include <optional>

#include "branch/features.h"
#include "trees/ensemble.h"

namespace cyclecast::branch {

/// If the programmer has hinted at the branch, or it has weights already: LLVM's probability of
/// its true edge, which then stands.
std::optional<float> hinted_probability(const DescribedBranch& branch);

/// Gives weights to each conditional branch without a hint, outside `optnone` and `naked`
/// functions. With `all_sites` they are the model's own, without the safeguards.
void write_weights(llvm::Module& module, const trees::Ensemble& model, bool all_sites);

}  // namespace cyclecast::branch
