// What the files of the C API share.
#pragma once

#include <cyclecast/cyclecast.h>
#include <cyclecast/cyclecast.hpp>

#include <cstdio>

struct cyclecast_model {
  cyclecast::Model model;
};

struct cyclecast_predictor {
  cyclecast::Predictor predictor;
};

namespace cyclecast {

inline constexpr const char* null_argument = "a pointer that must not be null is null";

cyclecast_prediction to_c(const Result<Prediction>& result) noexcept;

inline cyclecast_cost cost_to_c(const Result<float>& result) noexcept {
  if (result) return {.status = CYCLECAST_OK, .cost = *result};
  return {static_cast<cyclecast_status>(result.error().status), result.error().offset};
}

inline std::span<const Instruction> from_c(const cyclecast_instruction* block,
                                           size_t count) noexcept {
  return {reinterpret_cast<const Instruction*>(block), count};
}

/// Returns `convert(make())`. If `make` returns an error message or throws, copies the message to
/// `error` and returns zero or null.
template <class Make, class Convert>
auto value_or_message(Make make, Convert convert, char* error, size_t error_size) noexcept {
  using Value = decltype(convert(*make()));
  const auto report = [&](const char* message) {
    if (error) std::snprintf(error, error_size, "%s", message);
    return Value{};
  };
  try {
    const auto result = make();
    return result ? convert(*result) : report(result.error().c_str());
  } catch (const std::exception& failure) {
    return report(failure.what());
  }
}

}  // namespace cyclecast
