// The fast model: the largest bound, and what the simulator loses on top of it.
//
// A core falls short of its bounds where several resources are nearly full at once. Each term below
// is a product of such shares, so it vanishes where one resource dominates, and otherwise grows
// smoothly with any added work. For example, a function with a critical path of 80 cycles and 300
// micro-ops has a rename bound of 50 on a core of width 6. But the scheduler sees only 97 of those
// micro-ops, too few for the next call to fill this one's gaps, so the first terms add several
// cycles.
//
// The shares are relative to the core's own description. One set of weights therefore serves every
// core, calibrated ones too. bench-fast-model fits them to the simulator.
#pragma once

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

inline constexpr std::size_t term_count = 7;
using Terms = std::array<float, term_count>;

inline constexpr Terms fitted_weights = {1.000F, 0.330F, 0.204F, 0.342F, 0.010F, 0.004F, 0.398F};

/// In cycles. They need the bounds, and nothing of the prediction.
Terms loss_terms(const Analysis& analysis, const CpuModel& cpu) noexcept;

float fast_cycles(const Analysis& analysis, const CpuModel& cpu) noexcept;

/// See Predictor::search_cost.
float search_cost_of(const Analysis& analysis) noexcept;

}  // namespace cyclecast::cost
