#pragma once

#include "calibration/linear/split.h"
#include "cost/linear/models.h"
#include "learn/regression/support_vectors.h"

namespace cyclecast::training {

inline constexpr std::size_t default_subsample = 10'000;

/// Fits to all of `examples`: at least one, and at most max_support_vectors. It has no identity.
cost::linear::SupportVectorModel fit_support_vector_model(
    ExampleSpan examples, const learn::SupportVectorOptions& options);

}  // namespace cyclecast::training
