// Fits what no probe has measured to the timed blocks, and scores the result on held-out ones.
#pragma once

#include "calibration/blocks/scores.h"
#include "calibration/host/workload.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

/// The simulator's scores on the blocks of one set that nothing was fitted to.
struct CalibrationScores {
  std::string set;
  Scores calibrated;
  Scores uncalibrated;
};

/// Of the held-out pairs of versions whose timings differ, the shares that are ordered correctly.
struct PairScores {
  std::size_t pairs = 0;
  double calibrated = 0;
  double uncalibrated = 0;
};

struct BlockFit {
  cost::CpuModel model;
  std::size_t blocks = 0;  ///< The number of blocks that it was fitted to.
  std::string objection;   ///< Why the fit was rejected, or empty.
  std::vector<CalibrationScores> scores;
  PairScores pairs;
};

/// The model is `probed` itself if the fit would raise the mean of the held-out sets' errors.
BlockFit fit_to_blocks(const cost::CpuModel& uncalibrated, const cost::CpuModel& probed,
                       std::span<const BlockSet> sets, const Clock& clock, Deadline deadline);

}  // namespace cyclecast::training
