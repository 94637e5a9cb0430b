// A table gives a form's least and greatest latency, or that of one chain, but a model needs one
// for each pair of an input and a result. These are the rules that derive them.
#pragma once

#include "tables/core.h"
#include "tables/measured/draft.h"

namespace cyclecast::tables {

class Latencies {
 public:
  /// `drafts` must hold the final costs of a form's relatives by the time that it is asked about.
  Latencies(const Core& core, const Measurements& measurements, const Drafts& drafts)
      : core_(core), measurements_(measurements), drafts_(drafts) {}

  /// For a form with no memory operand. What the measurement leaves open stays as it is in `cost`.
  void of_register_form(const Measurement& measurement, const Sample& sample,
                        cost::FormCost& cost) const;

  /// `measurement` is null if there is none. `plain` is the cost of the same work on registers, if
  /// there is such a form.
  void of_memory_form(const Measurement* measurement, const Sample& sample,
                      const cost::FormCost* plain, cost::FormCost& cost) const;

 private:
  std::optional<Range> range_of(std::string_view form) const;
  float across_domains(float bound, const Sample& sample) const;
  float of_division(const Range& range, const Measurement& measurement, const Sample& sample) const;
  void share_range(const Measurement& measurement, Range range, const Sample& sample,
                   cost::FormCost& cost) const;
  float beyond_plain_load(const Range& range, const Sample& sample) const;

  const Core& core_;
  const Measurements& measurements_;
  const Drafts& drafts_;
};

/// Gives a masked form the latencies of the `unmasked` one, and keeps those of its mask and merge.
void take_unmasked_latencies(const cost::FormCost& unmasked, const Sample& sample,
                             cost::FormCost& cost);

}  // namespace cyclecast::tables
