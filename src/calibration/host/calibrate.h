// Makes a model of the host. See docs/calibration.md.
#pragma once

#include <string>

#include "calibration/host/block_fit.h"
#include "calibration/host/probes/form_costs.h"
#include "timing/machine.h"

namespace cyclecast::training {

struct CalibrationOptions {
  double minutes = 10;
  /// If given, start from this CPU's description, and treat none of it as measured.
  std::string from;
  std::string output;        ///< If this is empty, the model goes where predictions look for it.
  std::string keep_folder;   ///< If this is given, the timings are kept there.
  std::string reuse_folder;  ///< If this is given, nothing is timed, and those kept there are used.
  /// Tests replace these three.
  Measure measure = timing::measure;
  std::optional<timing::Machine> machine = timing::host_machine();
  std::function<std::vector<BlockSet>(double share, Deadline)> workload = make_workload;
};

struct Calibration {
  BlockFit fit;
  std::string path;  ///< Of the model.
  ProbeAgreement probes;
};

/// Times probes and blocks on this CPU, fits a model and writes it, all within the time limit. An
/// earlier model is replaced only once the new one is complete. Throws Failure, for example if the
/// machine is too busy.
Calibration calibrate(const CalibrationOptions& options);

}  // namespace cyclecast::training
