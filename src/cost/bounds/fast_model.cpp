#include "cost/bounds/fast_model.h"

namespace cyclecast::cost {
namespace {

constexpr float square(float value) noexcept { return value * value; }

/// From 0 for a resource that is at most a third full, to 1 for one that is the limit.
float crowding(float share) noexcept { return std::max(1.5F * share - 0.5F, 0.0F); }

/// Cycles per iteration if iterations overlapped by no more than `reach` micro-ops.
float overlap_limit(const Analysis& analysis, float reach) noexcept {
  return analysis.chains.latency * analysis.renamed.slots / (reach + analysis.renamed.slots);
}

}  // namespace

Terms loss_terms(const Analysis& analysis, const CpuModel& cpu) noexcept {
  const Parameters& core = cpu.parameters;
  // A micro-op spends only a part of its time in the scheduler, which so reaches a few times its
  // size ahead. Reaching too short starts to cost before it is the limit.
  constexpr float near_reach = 2, far_reach = 3, onset = 0.7F, least_path = 0.05F;
  const bool is_vector =
      (analysis.renamed.vector_instructions > 0) & (core.vector_scheduler_size > 0);
  // A small vector scheduler reaches as far as the queue before it, in which loads run ahead.
  const float own = is_vector ? std::max(core.vector_scheduler_size, core.vector_wait_queue)
                              : core.scheduler_size;
  const float scheduler = own > 0 ? own : core.window;
  const float binds = is_vector ? core.binds_vector_ports : core.binds_integer_ports;

  const float largest = analysis.largest_bound;
  const float near = overlap_limit(analysis, near_reach * scheduler);
  const float far = overlap_limit(analysis, far_reach * scheduler);
  const float scale = 1 / std::max(largest, near);
  const float ports = crowding(analysis.bounds[Bottleneck::ports] * scale);
  const float rename = crowding(analysis.bounds[Bottleneck::rename] * scale);
  const float chain = crowding(analysis.bounds[Bottleneck::dependences] * scale);

  const float short_reach = std::max(near - onset * largest, 0.0F) * std::max(ports, rename);
  const float crowded_path = square(std::max(far * scale - least_path, 0.0F) * ports) / scale;
  return {std::max(near - largest, 0.0F),
          short_reach,
          crowded_path,
          binds * crowded_path,
          binds * largest * square(chain * ports),
          largest * square(rename * std::max(chain, ports)),
          std::max(busiest_port_in_turn(analysis.renamed, cpu) - largest, 0.0F)};
}

float fast_cycles(const Analysis& analysis, const CpuModel& cpu) noexcept {
  const Terms terms = loss_terms(analysis, cpu);
  float lost = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < term_count; ++i) lost += fitted_weights[i] * terms[i];
  return analysis.largest_bound + lost;
}

// Far from the largest bound, the prediction hardly feels an edit. A search must feel it, to find
// its way across the plateau, so here every bound counts a little.
float search_cost_of(const Analysis& analysis) noexcept {
  // A bound that is as large as the prediction adds this share of it.
  constexpr float bound_weight = 0.04F;
  // This only separates blocks that nothing else does.
  constexpr float latency_weight = 0.002F;
  const float cycles = analysis.prediction.cycles;
  float squares = 0;
  for (const float bound : analysis.bounds.cycles) squares += square(bound);
  return cycles + bound_weight * squares / cycles + latency_weight * analysis.prediction.latency;
}

}  // namespace cyclecast::cost
