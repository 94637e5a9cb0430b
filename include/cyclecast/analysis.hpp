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
  /// How many iterations the timeline shows. With 0, it shows enough for its pace to be seen.
  std::size_t iterations = 0;
  /// What if: these instructions, by their byte offsets, take these cycles from any input.
  std::map<std::size_t, std::uint16_t> assumed_latencies;
  /// Where the code starts, if that is known. The front end of some cores depends on it.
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

/// A figure of the core's description, such as "rename_width", and where it comes from.
struct CoreParameter {
  std::string name;
  float value = 0;
  Layer layer = Layer::inferred;
};

/// The work that only these ports can do, in cycles for each of them.
struct PortPressure {
  std::string ports;  ///< Such as "p0/p1".
  float cycles = 0;
};

struct ExplainedInstruction {
  std::size_t offset = 0;  ///< In bytes.
  std::string text;        ///< In Intel's syntax.
  std::string form;        ///< What the model calls it, such as "imul r64, r64".
  float micro_ops = 0;     ///< It is 0 if the instruction is fused with the jump after it.
  float latency = 0;       ///< With its load's.
  std::string ports;  ///< Such as "p2/p3 + 2*p0/p1/p5": one load port, and two of three others.
  Layer layer = Layer::inferred;  ///< Where these figures come from.
  bool is_placeholder = false;    ///< They are a mere guess.
  bool is_critical = false;       ///< It is on the critical chain.
  std::vector<std::string> remarks;
  /// The instructions whose results it reads. One that is not before it is of an earlier iteration.
  std::vector<std::size_t> waits_for;
};

/// What an instruction last waited for, between being issued and starting.
enum class Wait : std::uint8_t {
  nothing,
  operand,  ///< The result of TimelineRow::producer.
  load,     ///< Its own load, which nothing held up.
  port,
  store_forwarding,  ///< Its turn among the loads that take their data from stores.
};

/// One instruction of one iteration. Cycles count from the issue of the first row.
struct TimelineRow {
  std::size_t iteration = 0;
  std::size_t instruction = 0;  ///< An index in Explanation::instructions.
  std::uint64_t issued = 0;     ///< It has been renamed, and enters the window.
  std::uint64_t started = 0;
  std::uint64_t finished = 0;  ///< Its result is ready.
  std::uint64_t retired = 0;
  std::string ports;  ///< Those that it was given, such as "p2 p0".
  Wait wait = Wait::nothing;
  std::size_t producer = 0;
};

/// Some iterations of a simulation that has reached its steady state.
struct Timeline {
  std::vector<TimelineRow> rows;
  float pace = 0;  ///< In cycles per iteration. It is the prediction.
  /// It is empty, unless the model is from before the simulator and so predicts another pace.
  std::string note;
};

struct Explanation {
  Prediction prediction;      ///< The simulator's.
  std::vector<Bound> bounds;  ///< All of them, from the front of the pipeline to its end.
  float contention = 0;       ///< The prediction is the largest bound plus this.
  Bound next_bound;           ///< What would limit the block without its bottleneck.
  std::string advice;         ///< Says so in words, and names any false dependence that costs time.
  std::vector<PortPressure> port_pressures;  ///< The busiest is first.
  std::vector<ExplainedInstruction> instructions;
  /// Indices in `instructions`: the slowest cycle of dependences from one iteration to the next or,
  /// if there is none, the longest path through one.
  std::vector<std::size_t> critical_chain;
  bool chain_is_carried = false;   ///< It is such a cycle.
  std::vector<std::string> notes;  ///< Each is a sentence on a cost that is in doubt or assumed.
  std::optional<Timeline> timeline;
  /// Those that the bottleneck rests on. Ports and chains rest on the instructions instead.
  std::vector<CoreParameter> parameters;
  std::vector<Loss> losses;  ///< What `contention` is made of. The largest is first.
};

/// The result is a string literal.
const char* to_string(Wait wait) noexcept;

}  // namespace cyclecast
