// The values that cyclecast's C++ API passes around. See cyclecast.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <variant>

namespace cyclecast {

/// The most instructions that a block may have.
inline constexpr std::size_t max_block_instructions = 100'000;

enum class Status : std::uint8_t {
  ok,
  empty_block,
  cut_off_instruction,
  invalid_instruction,
  extension_too_new,  ///< APX, AVX10.2 or another extension that the decoder does not know.
  missing_on_cpu,     ///< A valid instruction that the model's CPU does not have.
  block_too_long,
  null_argument,  ///< Only the C API gives this.
  no_such_index,  ///< An edit is outside the block.
};

/// Why a block has no prediction.
struct Error {
  Status status = Status::ok;
  std::size_t offset = 0;  ///< The first byte of the instruction at fault.

  bool operator==(const Error&) const = default;
};

/// A value, or the reason why there is none.
template <class Value, class Reason = Error>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(Value value) noexcept : content_(std::in_place_index<1>, std::move(value)) {}
  Result(Reason reason) noexcept : content_(std::in_place_index<0>, std::move(reason)) {}

  explicit operator bool() const noexcept { return content_.index() == 1; }
  /// Requires a value.
  const Value& operator*() const noexcept { return *std::get_if<1>(&content_); }
  const Value* operator->() const noexcept { return std::get_if<1>(&content_); }
  /// Requires that there is no value.
  const Reason& error() const noexcept { return *std::get_if<0>(&content_); }

 private:
  std::variant<Reason, Value> content_;
};

enum class Mode : std::uint8_t {
  /// As an argument: `loop` if the block ends in a jump to its own start, `call` if it ends in a
  /// return, and otherwise `unrolled`.
  automatic,
  unrolled,  ///< The block is repeated back to back.
  loop,      ///< Its last instruction jumps to its first.
  call,      ///< It is called repeatedly, with independent arguments and data.
};

/// What limits a block. docs/block-model.md describes each.
enum class Bottleneck : std::uint8_t {
  predecode,
  decode,
  op_cache,
  branches,
  rename,
  ports,
  stores,
  store_forwarding,
  dependences,
  window,
  unknown,  ///< The model has no notion of a bottleneck.
};

/// Where the cost of an instruction comes from, from most to least reliable.
enum class Layer : std::uint8_t {
  measured,  ///< This form was measured on this core.
  inferred,  ///< From a measured form of its kind, from a sibling core, or from LLVM's tables.
  fitted,    ///< From timings of whole blocks, as in a linear model or a version 1 CPU model.
};

struct Prediction {
  float cycles = 0;   ///< Core cycles per iteration in steady state. Finite and positive.
  float latency = 0;  ///< Critical path of one iteration, in cycles.
  Bottleneck bottleneck = Bottleneck::unknown;
  Mode mode = Mode::unrolled;
  bool has_placeholder = false;  ///< The cost of some instruction is only a guess.

  bool operator==(const Prediction&) const = default;
};

/// A decoded instruction. It can be copied freely and used with any model, but not saved: its
/// contents differ between releases.
struct Instruction {
  alignas(8) unsigned char opaque[64];
};

}  // namespace cyclecast
