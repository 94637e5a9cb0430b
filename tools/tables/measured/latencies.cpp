#include "tables/measured/latencies.h"

#include <algorithm>
#include <cmath>

#include "tables/measured/relatives.h"
#include "tables/measured/units.h"
#include "x86/forms.h"

namespace cyclecast::tables {
namespace {

using cost::FormCost;

void set_all(float cycles, const Sample& sample, FormCost& cost) {
  cost.latency = cycles;
  cost.destination_latency = sample.has_old_value() ? cycles : cost::never;
  cost.second_result_latency = 0;
  cost.source_delays = {};
}

void set_destination(float cycles, const Sample& sample, FormCost& cost) {
  if (sample.has_old_value()) cost.destination_latency = std::max(cycles, 1.0F);
}

int input_count(const Sample& sample) {
  const auto& sources = sample.instruction.operands.sources;
  return sources.size() - std::ranges::count(sources, x86::location::none) + sample.has_old_value();
}

bool has_two_products(const Sample& sample) {
  return unit_of(sample) == Unit::multiply &&
         sample.instruction.operands.results[1] < x86::location::none;
}

/// mulx names the upper half first, and mul the lower.
void set_products(float lower, float upper, const Sample& sample, FormCost& cost) {
  const bool upper_is_first = sample.is_like({"mulx"});
  set_all(upper_is_first ? upper : lower, sample, cost);
  cost.second_result_latency = upper_is_first ? lower - upper : upper - lower;
}

/// The way out of the vector registers gets the odd cycle.
float share_of(float round_trip, bool leaves) {
  return std::max(leaves ? std::ceil(round_trip / 2) : std::floor(round_trip / 2), 1.0F);
}

/// A chain through equal registers shows only the longest of the latencies.
void apply_chain(const Measurement& measurement, float chain, const Sample& sample,
                 FormCost& cost) {
  if (has_two_products(sample)) {
    const float gap = std::abs(cost.second_result_latency);
    if (sample.is_like({"mulx"})) return set_products(chain - gap, chain, sample, cost);
    return set_products(chain, measurement.second_chain.value_or(chain + gap), sample, cost);
  }
  if (chain == std::max(cost.latency, cost.destination_latency)) return;
  const float destination = cost.destination_latency;
  const bool was_quicker =
      destination >= 0 && destination < cost.latency && input_count(sample) > 1;
  set_all(chain, sample, cost);
  if (was_quicker) set_destination(std::min(destination, chain), sample, cost);
}

}  // namespace

void take_unmasked_latencies(const FormCost& unmasked, const Sample& sample, FormCost& cost) {
  const float of_mask = cost.latency + cost.source_delays[0];
  const bool had_quick_merge =
      cost.destination_latency >= 0 && cost.destination_latency < cost.latency;
  const float of_merge = cost.destination_latency;
  const float longer_mask = cost.source_delays[0];
  set_all(std::max(unmasked.latency, 1.0F), sample, cost);
  if (had_quick_merge) set_destination(std::min(of_merge, cost.latency), sample, cost);
  if (longer_mask > 0) cost.source_delays[0] = std::max(of_mask - cost.latency, 0.0F);
}

std::optional<Range> Latencies::range_of(std::string_view form) const {
  const std::optional<Measurement>& measurement = measurements_[x86::find_form(form).value()];
  return measurement ? measurement->latency : std::nullopt;
}

/// The bound is the form's latency plus that of a plain move back, less one cycle.
float Latencies::across_domains(float bound, const Sample& sample) const {
  const bool is_of_masks = sample.is_like({"k"});
  const std::optional<Range> move = range_of(is_of_masks ? "kmovw r32, k" : "movd r32, xmm");
  if (!move) return bound;
  return std::max(bound + 1 - share_of(move->most + 1, !sample.leaves_vectors()), 1.0F);
}

/// A division's range is over the values that it divides, and its ends are rare in real code.
float Latencies::of_division(const Range& range, const Measurement& measurement,
                             const Sample& sample) const {
  if (unit_of(sample) == Unit::fp_divide) {
    // The chain that keeps the values fixed adds a bypass delay, which a plain estimate shows too.
    const std::optional<Range> of_rsqrt = range_of("rsqrtps xmm, xmm");
    const float bypass = of_rsqrt && range.most_is_bound ? of_rsqrt->most - of_rsqrt->least : 0;
    return std::max(std::floor(range.most - bypass), std::ceil(range.least - bypass));
  }
  constexpr float widest_ordinary_range = 2.2;
  if (range.most <= widest_ordinary_range * range.least)
    return std::round((range.least + range.most) / 2);
  // Only a dividend of over 64 bits takes the longest time, and the shortest is not the quotient's.
  const float of_signed = range_of("idiv r64").value_or(range).least;
  return std::round(
      std::max({range.least, std::min(of_signed, range.most), measurement.throughput.value_or(0)}));
}

void Latencies::share_range(const Measurement& measurement, Range range, const Sample& sample,
                            FormCost& cost) const {
  const Unit unit = unit_of(sample);
  if (is_divider(unit)) {
    set_all(of_division(range, measurement, sample), sample, cost);
    // A scalar root only copies the rest of its destination, which some cores do at the end.
    if (unit == Unit::fp_divide && 3 * range.least < range.most)
      set_destination(range.least, sample, cost);
    return;
  }
  if (const auto constant = constant_shift(sample);
      constant && sample.is_like({"sh", "sar", "ro"}) && range.least == 0)
    return set_all(drafts_[*constant].cost.latency, sample, cost);
  if (range.most_is_bound && (sample.leaves_vectors() || sample.enters_vectors())) {
    set_all(across_domains(range.most, sample), sample, cost);
    return set_destination(std::min(range.least, cost.latency), sample, cost);
  }
  if (sample.instruction.has(x86::swaps))
    return set_all((range.least + range.most) / 2, sample, cost);
  // A latency of 0 beside a greater one is that of an idiom, or of a result that is constant.
  if (range.least == 0) return set_all(range.most, sample, cost);
  if (has_two_products(sample)) return set_products(range.least, range.most, sample, cost);

  if (const auto unmasked = unmasked_form(sample)) {
    set_all(std::clamp(drafts_[*unmasked].cost.latency, range.least, range.most), sample, cost);
    cost.source_delays[0] = range.most - cost.latency;
    if (!sample.names("{z}") && unit != Unit::fp_multiply)
      set_destination(range.least, sample, cost);
  } else if ((unit == Unit::fp_add || unit == Unit::fp_multiply) && range.least > 1 &&
             cost.micro_ops <= 2 && !sample.is_like({"h"})) {
    // The greatest is with a bypass delay, which the model adds where a block has one.
    set_all(range.least, sample, cost);
  } else if (input_count(sample) == 1) {
    set_all(range.least, sample, cost);
    if (sample.instruction.operands.results[1] != x86::location::sink)
      cost.second_result_latency = range.most - range.least;
  } else {
    set_all(range.most, sample, cost);
    set_destination(range.least, sample, cost);
  }
}

void Latencies::of_register_form(const Measurement& measurement, const Sample& sample,
                                 FormCost& cost) const {
  if (measurement.latency) {
    share_range(measurement, *measurement.latency, sample, cost);
  } else if (measurement.round_trip) {
    const float destination = cost.destination_latency;
    set_all(share_of(*measurement.round_trip, sample.leaves_vectors()), sample, cost);
    set_destination(std::min(destination, cost.latency), sample, cost);
  } else if (measurement.chain && !sample.leaves_vectors() && !sample.enters_vectors()) {
    apply_chain(measurement, *measurement.chain, sample, cost);
  }
}

/// How much longer the path from the address to the result is than that of a plain load.
float Latencies::beyond_plain_load(const Range& range, const Sample& sample) const {
  std::optional<Range> plain = range_of(!sample.instruction.has(x86::vector) ? "mov r64, m64"
                                        : sample.widest_register() <= 128    ? "movups xmm, m128"
                                                                             : "vmovups ymm, m256");
  // A bound is the latency from a store, which is longer. Where a core renames memory, a plain load
  // has no such latency, so a load that the core does not rename is used instead.
  if (plain && range.most_is_bound && !plain->most_is_bound && !sample.instruction.has(x86::vector))
    plain = range_of("movzx r32, m16");
  return plain ? std::max(range.most - plain->most, 0.0F) : 0;
}

void Latencies::of_memory_form(const Measurement* measurement, const Sample& sample,
                               const FormCost* plain, FormCost& cost) const {
  const bool loads = sample.instruction.has(x86::loads);
  const std::optional<Range> range = measurement ? measurement->latency : std::nullopt;
  cost.load_latency = !loads                                 ? 0
                      : !sample.instruction.has(x86::vector) ? core_.parameters.load_latency
                      : sample.widest_register() <= 128      ? core_.vector_load_latency
                                                             : core_.wide_load_latency;
  if (only_accesses_memory(sample)) {
    set_all(0, sample, cost);
    if (range && loads && !sample.instruction.has(x86::stores) &&
        range->most < 4 * cost.load_latency)
      cost.load_latency += beyond_plain_load(*range, sample);
  } else if (sample.gathers_or_scatters() && loads) {
    const float whole = range                               ? range->most
                        : measurement && measurement->chain ? *measurement->chain
                                                            : cost.latency + cost.load_latency;
    set_all(std::max(whole - cost.load_latency, 1.0F), sample, cost);
    // The old destination is only merged in at the end, and the mask is cleared at the start.
    set_destination(1, sample, cost);
    cost.second_result_latency = 1 - cost.latency;
  } else if (plain) {
    set_all(std::max(plain->latency, 1.0F), sample, cost);
    if (plain->destination_latency > 0) set_destination(plain->destination_latency, sample, cost);
    cost.second_result_latency = std::max(plain->second_result_latency, 1 - cost.latency);
    if (sample.is_masked()) cost.source_delays = plain->source_delays;
  } else if (range && loads && !sample.instruction.has(x86::stores)) {
    set_all(std::max(beyond_plain_load(*range, sample), 1.0F), sample, cost);
    if (sample.has_old_value() && range->least < range->most - cost.load_latency + 1) {
      set_destination(range->least, sample, cost);
      cost.latency = std::max(cost.latency, cost.destination_latency);
    }
  }
}

}  // namespace cyclecast::tables
