// Compares a model that is being edited with the timings of probes.
#pragma once

#include <cmath>

#include "calibration/blocks/examples.h"
#include "calibration/host/clock.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

/// Holds references to the model and the clock, and so sees any change to them.
class Reader {
 public:
  Reader(const cost::CpuModel& cpu, const Clock& clock)
      : cpu_(cpu), clock_(clock), workspace_(cpu.new_workspace()) {}

  /// Returns nothing if the block has no timing, or the model lacks one of its forms.
  std::optional<Example> timed(const Bytes& block) {
    const std::optional<float> cycles = clock_.cycles(block);
    if (!cycles) return std::nullopt;
    const Result<Example> example = make_example(block, *cycles, decoder_);
    const auto is_known = [&](const x86::Instruction& instruction) {
      return cpu_.row_of(instruction.form) != cost::CpuModel::no_row;
    };
    if (!example || !std::ranges::all_of(example->block, is_known)) return std::nullopt;
    return *example;
  }

  /// Omits blocks that have no timing or that the model cannot predict.
  Examples timed(std::span<const Bytes> blocks) {
    Examples examples;
    for (const Bytes& block : blocks)
      if (std::optional<Example> example = timed(block)) examples.push_back(std::move(*example));
    return examples;
  }

  float simulate(const Example& example) const {
    return cpu_.simulate({example.block, example.mode}, *workspace_)->cycles;
  }

  float error(const Example& example) const {
    return std::abs(simulate(example) / example.cycles - 1);
  }

 private:
  const cost::CpuModel& cpu_;
  const Clock& clock_;
  std::unique_ptr<cost::Workspace> workspace_;
  x86::Decoder decoder_;
};

/// Sets a parameter, within its range, and records where it came from.
void set_parameter(cost::CpuModel& cpu, float cost::Parameters::* member, float value,
                   Layer layer = Layer::measured);

/// Gives the form a cost of its own.
void set_cost(cost::CpuModel& cpu, x86::FormId form, const cost::FormCost& cost);

}  // namespace cyclecast::training
