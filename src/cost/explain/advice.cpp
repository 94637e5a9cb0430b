#include "analysis/advice.h"

#include <fmt/core.h>
#include <cyclecast/cyclecast.hpp>

namespace cyclecast::cost {
namespace {

/// A gain below this is lost in the model's own error.
constexpr float least_speed_up = 1.03F;

std::string cure_for(const Explanation& explanation) {
  switch (explanation.prediction.bottleneck) {
    case Bottleneck::predecode: return "With shorter encodings";
    case Bottleneck::decode: return "With fewer or simpler instructions";
    case Bottleneck::op_cache:
    case Bottleneck::rename: return "With fewer micro-ops";
    case Bottleneck::branches: return "With fewer taken branches";
    case Bottleneck::ports: return "With less work for " + explanation.port_pressures.front().ports;
    case Bottleneck::stores: return "With fewer stores";
    case Bottleneck::store_forwarding: return "Without loading what was just stored";
    case Bottleneck::dependences: return "Without this chain";
    case Bottleneck::window: return "With a shorter path through each iteration";
    default: return "Without this bottleneck";
  }
}

/// These count nearly the same thing, so what eases one eases the other.
bool counts_micro_ops(Bottleneck bound) {
  return bound == Bottleneck::decode || bound == Bottleneck::op_cache ||
         bound == Bottleneck::rename;
}

}  // namespace

void add_advice(Explanation& explanation) {
  const Bottleneck bottleneck = explanation.prediction.bottleneck;
  Bound& next = explanation.next_bound;
  for (const Bound& bound : explanation.bounds) {
    const bool goes_too =
        bound.kind == bottleneck || (counts_micro_ops(bottleneck) && counts_micro_ops(bound.kind));
    if (!goes_too && bound.cycles >= next.cycles) next = bound;
  }
  const float speed_up = explanation.prediction.cycles / next.cycles;
  if (speed_up < least_speed_up)
    explanation.advice = fmt::format(
        "The bound on {} is as tight, at {:.2f} cycles, so both must be eased to gain anything.",
        to_string(next.kind), next.cycles);
  else
    explanation.advice =
        fmt::format("{}: {:.2f} cycles, bound by {}. That is at most {:.2f} times as fast.",
                    cure_for(explanation), next.cycles, to_string(next.kind), speed_up);
}

}  // namespace cyclecast::cost
