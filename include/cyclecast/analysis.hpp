// Why a block takes the time that it does: what Predictor::explain takes and returns.
#pragma once

#include <cyclecast/types.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cyclecast {

/// The most rows that a timeline may have.
inline constexpr std::size_t max_timeline_rows = 400'000;

struct ExplainOptions {
  Mode mode = Mode::automatic;
  bool timeline = false;
  /// How many iterations the timeline shows. 0 means enough to show the steady state.
  std::size_t iterations = 0;
  /// Latencies to assume instead of the model's, keyed by the instruction's byte offset.
  std::map<std::size_t, std::uint16_t> assumed_latencies;
  /// Start address of the code, if known. The front end of some cores depends on it.
  std::optional<std::uint64_t> address;
};

/// The cycles per iteration if only one thing limited the block.
struct Bound {
  Bottleneck kind = Bottleneck::unknown;
  float cycles = 0;
};

/// Cycles that the simulation takes on top of the largest bound, for one reason.
struct Loss {
  std::string cause;  ///< Such as "a full scheduler".
  float cycles = 0;
};

/// A parameter of the core, such as "rename_width", and where it comes from.
struct CoreParameter {
  std::string name;
  float value = 0;
  Layer layer = Layer::inferred;
};

/// The work that only these ports can do, in cycles per port.
struct PortPressure {
  std::string ports;  ///< Such as "p0/p1".
  float cycles = 0;
};

struct ExplainedInstruction {
  std::size_t offset = 0;  ///< In bytes.
  std::string text;        ///< In Intel's syntax.
  std::string form;        ///< What the model calls it, such as "imul r64, r64".
  float micro_ops = 0;     ///< 0 if the instruction is fused with the jump after it.
  float latency = 0;       ///< Includes the latency of its load, if any.
  std::string ports;  ///< Such as "p2/p3 + 2*p0/p1/p5": one load port, and two of three others.
  Layer layer = Layer::inferred;  ///< Where these figures come from.
  bool is_placeholder = false;    ///< The cost is only a guess.
  bool is_critical = false;       ///< It is on the critical chain.
  std::vector<std::string> remarks;
  /// Indices of the instructions whose results it reads. Its own index, or a higher one, refers to
  /// an earlier iteration.
  std::vector<std::size_t> waits_for;
};

/// What an instruction last waited for, between being issued and starting.
enum class Wait : std::uint8_t {
  nothing,
  operand,  ///< The result of TimelineRow::producer.
  load,     ///< The normal latency of its own load.
  port,
  store_forwarding,  ///< The limit on loads forwarded from stores per cycle.
};

/// One instruction of one iteration. Cycles count from the issue of the first row.
struct TimelineRow {
  std::size_t iteration = 0;
  std::size_t instruction = 0;  ///< An index in Explanation::instructions.
  std::uint64_t issued = 0;     ///< When it was renamed and entered the reorder buffer.
  std::uint64_t started = 0;
  std::uint64_t finished = 0;  ///< When its result was ready.
  std::uint64_t retired = 0;
  std::string ports;  ///< The ports that it ran on, such as "p2 p0".
  Wait wait = Wait::nothing;
  std::size_t producer = 0;
};

/// Some iterations of a simulation that has reached its steady state.
struct Timeline {
  std::vector<TimelineRow> rows;
  float pace = 0;  ///< Cycles per iteration, equal to the prediction.
  /// Empty, unless the model file predates the simulator and its prediction differs from `pace`.
  std::string note;
};

struct Explanation {
  Prediction prediction;      ///< From the simulator.
  std::vector<Bound> bounds;  ///< Every bound, in pipeline order.
  float contention = 0;       ///< The prediction is the largest bound plus this.
  Bound next_bound;           ///< What would limit the block without its bottleneck.
  std::string advice;         ///< The same in words, with any costly false dependence.
  std::vector<PortPressure> port_pressures;  ///< Busiest first.
  std::vector<ExplainedInstruction> instructions;
  /// Indices in `instructions`: the slowest cycle of dependences from one iteration to the next or,
  /// if there is none, the longest path through one.
  std::vector<std::size_t> critical_chain;
  bool chain_is_carried = false;   ///< The chain is loop-carried.
  std::vector<std::string> notes;  ///< Sentences about uncertain or assumed costs.
  std::optional<Timeline> timeline;
  /// The core parameters behind the bottleneck. Empty if that is the ports or a dependence chain.
  std::vector<CoreParameter> parameters;
  std::vector<Loss> losses;  ///< Breakdown of `contention`, largest first.
};

/// The result is a string literal.
const char* to_string(Wait wait) noexcept;

}  // namespace cyclecast
