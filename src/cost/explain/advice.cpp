#include "cost/explain/advice.h"

#include <fmt/core.h>
#include <cyclecast/cyclecast.hpp>

namespace cyclecast::cost {
namespace {

/// The advice must not present ports as known if they were only chosen to fit a throughput.
std::string busiest_ports(const Renamed& renamed, const CpuModel& cpu,
                          const Explanation& explanation) {
  const std::string& names = explanation.port_pressures.front().ports;
  const auto is_guess = [&](const Step& step) {
    const FormCost& cost = cpu.cost(step.port_row);
    return !cost.has_measured_ports && std::ranges::any_of(cost.uses, [&](const PortUse& use) {
      return use.cycles > 0 && cpu.name_of(cpu.port_sets()[use.group] & ~cpu.held_units) == names;
    });
  };
  return std::ranges::any_of(renamed.steps, is_guess) ? "the busiest units, inferred to be " + names
                                                      : names;
}

std::string cure_for(const Renamed& renamed, const CpuModel& cpu, const Explanation& explanation) {
  switch (explanation.prediction.bottleneck) {
    case Bottleneck::predecode: return "With shorter encodings";
    case Bottleneck::decode: return "With fewer or simpler instructions";
    case Bottleneck::op_cache:
    case Bottleneck::rename: return "With fewer micro-ops";
    case Bottleneck::branches: return "With fewer taken branches";
    case Bottleneck::ports: return "With less work for " + busiest_ports(renamed, cpu, explanation);
    case Bottleneck::stores: return "With fewer stores";
    case Bottleneck::store_forwarding: return "Without loading what was just stored";
    case Bottleneck::dependences: return "Without this chain";
    case Bottleneck::window: return "With a shorter path through each iteration";
    default: return "Without this bottleneck";
  }
}

/// These count nearly the same thing, so reducing one reduces the other.
bool counts_micro_ops(Bottleneck bound) {
  return bound == Bottleneck::decode || bound == Bottleneck::op_cache ||
         bound == Bottleneck::rename;
}

}  // namespace

void add_advice(const Renamed& renamed, const CpuModel& cpu, Explanation& explanation) {
  const Bottleneck bottleneck = explanation.prediction.bottleneck;
  Bound& next = explanation.next_bound;
  for (const Bound& bound : explanation.bounds) {
    const bool goes_too =
        bound.kind == bottleneck || (counts_micro_ops(bottleneck) && counts_micro_ops(bound.kind));
    if (!goes_too && bound.cycles >= next.cycles) next = bound;
  }
  const float speed_up = explanation.prediction.cycles / next.cycles;
  if (renamed.vector_transitions > 0 && bottleneck == Bottleneck::rename)
    explanation.advice =
        "The code mixes legacy SSE with 256-bit instructions, and each change between them stalls "
        "the renamer. "
        "Use the VEX forms throughout, or put vzeroupper before the SSE code.";
  else if (renamed.has_jcc_erratum && bottleneck <= Bottleneck::op_cache)
    explanation.advice =
        "A jump touches the end of a 32-byte window, so this core runs it from the decoders (the "
        "JCC erratum). "
        "Align the code, or assemble it with -mbranches-within-32B-boundaries.";
  else if (speed_up < least_speed_up)
    explanation.advice = fmt::format(
        "The bound on {} is as tight, at {:.2f} cycles, so both must be reduced to gain anything.",
        to_string(next.kind), next.cycles);
  else
    explanation.advice = fmt::format(
        "{}: {:.2f} cycles, bound by {}. That is at most {:.2f} times as fast.",
        cure_for(renamed, cpu, explanation), next.cycles, to_string(next.kind), speed_up);
}

}  // namespace cyclecast::cost
