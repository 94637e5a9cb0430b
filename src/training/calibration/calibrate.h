#pragma once

#include <string>
#include <vector>

#include "training/blocks/scores.h"

namespace cyclecast::training {

struct CalibrationOptions {
  double minutes = 10;
  std::string output;
  std::string timings_folder;  ///< If given, each set's timings are kept there.
};

/// How the model does on the blocks of one set that it was not fitted to.
struct CalibrationScores {
  std::string_view set;
  Scores calibrated;
  Scores uncalibrated;
};

/// Times blocks on this CPU, fits a model to them and writes it, all within the time. Until the
/// model is whole, an earlier one stays as it is. Throws Failure.
std::vector<CalibrationScores> calibrate(const CalibrationOptions& options);

}  // namespace cyclecast::training
