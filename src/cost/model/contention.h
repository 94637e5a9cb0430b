// A small network that predicts how far a core falls short of the bounds. Only model files that
// predate the simulator have one. It can only add time.
#pragma once

#include <cyclecast/types.hpp>

#include <algorithm>
#include <array>

namespace cyclecast::cost {

struct Network {
  static constexpr std::size_t input_count = 48;
  static constexpr std::size_t hidden_count = 16;
  static constexpr float most_share = 2;

  /// See cost/bounds/stored_network.cpp. Each is between 0 and about 2.
  using Inputs = std::array<float, input_count>;
  using Units = std::array<float, hidden_count>;

  std::array<Units, input_count> input_weights;
  Units output_weights;

  /// The share of the largest bound that is lost on top of it.
  float share(const Inputs& inputs) const noexcept {
    Units hidden{};
    for (std::size_t input = 0; input < input_count; ++input)
      for (std::size_t unit = 0; unit < hidden_count; ++unit)
        hidden[unit] += inputs[input] * input_weights[input][unit];
    float output = 0;
    for (std::size_t unit = 0; unit < hidden_count; ++unit)
      output += std::max(hidden[unit], 0.0F) * output_weights[unit];
    return std::clamp(output, 0.0F, most_share);
  }
};

struct Contention {
  /// What the inputs are. A stored network depends on that, so a view never changes.
  enum class View : std::uint8_t {
    port_sets,  ///< The pressure on each of one model's port sets, as in version 1 files.
    work,       ///< Counts of kinds of work, which mean the same on every core.
  };

  Network network;
  View view = View::work;
  /// A network says nothing of a mode that was not among the blocks that it was fitted to.
  bool covers_unrolled = false;
  bool covers_loops = false;

  bool covers(Mode mode) const noexcept {
    return mode == Mode::loop ? covers_loops : covers_unrolled;
  }
};

}  // namespace cyclecast::cost
