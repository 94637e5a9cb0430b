// Scores models and llvm-mca on the same blocks.
#pragma once

#include <string>
#include <vector>

#include "calibration/blocks/scores.h"

namespace cyclecast::training {

struct Contender {
  std::string name;
  std::vector<float> predicted;  ///< For each example, or NaN.
  double nanoseconds;            ///< Per block: on decoded instructions, or llvm-mca's on text.
  Scores scores;
};

Contender evaluate_model(std::string name, const cost::CostModel& model, const Examples& examples,
                         Method method = Method::simulator);

/// Throws Failure if llvm-mca cannot be run.
Contender evaluate_llvm_mca(const std::string& cpu, const Examples& examples);

/// The indices of the `count` examples with the largest relative error, worst first.
std::vector<std::size_t> worst_blocks(const Contender& contender, const Examples& examples,
                                      std::size_t count);

}  // namespace cyclecast::training
