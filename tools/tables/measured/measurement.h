// What a published table says about one form on one core. No table says all of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tables/sample.h"

namespace cyclecast::tables {

/// The least and the greatest latency over the pairs of an input and a result.
struct Range {
  float least;
  float most;
  /// The greatest was timed together with an instruction that leads back, less one cycle for that.
  bool most_is_bound = false;
};

struct Measurement {
  std::optional<Range> latency;
  std::optional<float> chain;         ///< The latency when every operand is the same register.
  std::optional<float> second_chain;  ///< The same through the upper half of a product.
  std::optional<float> round_trip;   ///< Out of the vector registers and back, in two instructions.
  std::optional<float> throughput;   ///< Cycles for each of many independent copies.
  std::optional<float> micro_ops;    ///< As the renamer counts them.
  std::optional<std::string> ports;  ///< Such as "2*p015+1*p23". It is empty if it needs none.
  Layer layer = Layer::measured;     ///< A row that had to be fixed by guessing is inferred.
};

/// One for each form, by its id.
using Measurements = std::vector<std::optional<Measurement>>;

}  // namespace cyclecast::tables
