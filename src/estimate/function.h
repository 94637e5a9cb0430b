// The estimate of one function: the result of each stage, and what reports ask of them.
#pragma once

#include "estimate/cycles.h"
#include "estimate/events/function_events.h"
#include "estimate/linking.h"

namespace cyclecast::estimate {

/// Guessed frequencies multiply down a deep nest or a long chain of calls, and are cut off here.
constexpr double most_cycles = 1e15;

struct WithCallees {
  double cycles = 0;
  /// With counts, a caller also pays for all further levels of a recursion.
  double cycles_for_caller = 0;
  /// Whether neither it nor a callee has a loop of unknown length or a call of unknown cost.
  bool is_bounded = false;
};

/// Each is empty if no trip count has a name.
struct Formulas {
  std::string function;            ///< An example is "12 + 1.5 × n".
  std::vector<std::string> loops;  ///< An example is "1.5 × n".
};

struct LoopEstimate;

struct LineCycles {
  flow::Place place;
  double cycles;
};

/// All frequencies and cycles are for one call.
struct FunctionEstimate {
  const flow::Module* module;
  const flow::Function* code;
  std::string name;  ///< Demangled name.
  std::vector<Call> calls;
  LoopNest nest;
  std::vector<Trips> trips;
  Frequencies frequencies;
  std::optional<FunctionEvents> events;  ///< Only a recording has them, from version 2 on.
  OwnCycles own;                         ///< With an error it has no blocks or loops.
  std::string error;                     ///< It says why there is no estimate.
  WithCallees whole;
  Formulas formulas;
  std::vector<std::string> notes;  ///< Each is a sentence on what was assumed.

  double cycles() const { return whole.cycles; }
  double self_cycles() const { return std::min(own.sum.total(), most_cycles); }
  /// The cycles of all its counted calls, without callees.
  double total_cycles() const { return code->calls * self_cycles(); }
  /// The instructions that one call executes, without callees.
  double instruction_count() const;
  /// Whether its cycles per call rest on a guessed trip count, or lack a callee.
  bool is_guess() const { return !code->is_counted() && !whole.is_bounded; }
  /// How often one call of this function makes that call.
  double count_of(const Call& call) const;

  /// The costliest comes first. A function with an error has none.
  std::vector<LoopEstimate> loops() const;
  /// The costliest comes first. A block's cycles are spread evenly over its instructions.
  std::vector<LineCycles> lines() const;
};

/// Returns what all of the function's counted calls take, without callees. Null takes nothing.
Totals totals_of(const FunctionEstimate* function);

/// What the stages have found for one loop.
struct LoopEstimate {
  const FunctionEstimate* function;
  LoopIndex index;

  const Loop& code() const { return function->nest.loops[index]; }
  const Trips& trips() const { return function->trips[index]; }
  const LoopCycles& cost() const { return function->own.loops[index]; }
  const std::string& formula() const { return function->formulas.loops[index]; }
  std::uint64_t address() const { return function->code->blocks[code().header].address; }

  /// These three are for one call of the function. The cycles include inner loops.
  double iterations() const { return function->frequencies.blocks[code().header]; }
  double entries() const { return iterations() / trips().count; }
  double cycles() const { return std::min(cost().with_inner, most_cycles); }
  double cycles_per_iteration() const {
    return iterations() > 0 ? std::min(cost().with_inner / iterations(), most_cycles) : 0;
  }
};

}  // namespace cyclecast::estimate
